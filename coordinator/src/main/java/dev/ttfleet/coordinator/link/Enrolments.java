package dev.ttfleet.coordinator.link;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.job.ConflictException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Ties each bus message to the token and the host that were enrolled, since the bus does not say whose certificate a
 * message came under. A pass is a signed statement, so that enrolments leave nothing behind. Any thread may call.
 */
final class Enrolments {
    /** How long a host's name stays with the token that last spoke for it. */
    static final Duration CLAIM = Duration.ofSeconds(15);

    private static final String ALGORITHM = "HmacSHA256";

    private final Predicate<Caller> valid;
    private final InstantSource clock;
    private final Mac mac;
    private final Map<String, Claim> claims = new HashMap<>();

    Enrolments(Predicate<Caller> valid, InstantSource clock) {
        this.valid = valid;
        this.clock = clock;
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    /** Throws {@link ConflictException} while the host is at work under another token. */
    synchronized String issue(Caller caller, String host) {
        claims.values().removeIf(claim -> !holds(claim));
        requireFree(caller, host);
        String statement = String.join(
                " ",
                caller.name(),
                caller.hash(),
                Base64.getEncoder().encodeToString(host.getBytes(StandardCharsets.UTF_8)));
        return statement + " " + signature(statement);
    }

    /** The host that a pass speaks for. Throws {@link ConflictException} with the reason if it speaks for none. */
    synchronized String hostOf(@Nullable String pass) {
        String[] words = pass == null ? new String[0] : pass.split(" ", -1);
        if (words.length != 4
                || !MessageDigest.isEqual(
                        words[3].getBytes(StandardCharsets.UTF_8),
                        signature(String.join(" ", words[0], words[1], words[2]))
                                .getBytes(StandardCharsets.UTF_8))) {
            throw new ConflictException("the agent has not enrolled with this coordinator");
        }
        var caller = new Caller(words[0], Role.AGENT, words[1]);
        if (!valid.test(caller)) {
            throw new ConflictException("the token " + caller.name() + " has been revoked, or has expired");
        }
        String host = new String(Base64.getDecoder().decode(words[2]), StandardCharsets.UTF_8);
        requireFree(caller, host);
        claims.put(host, new Claim(caller, clock.instant()));
        return host;
    }

    private void requireFree(Caller caller, String host) {
        Claim claim = claims.get(host);
        if (claim != null && !claim.caller().equals(caller) && holds(claim)) {
            throw new ConflictException(
                    "a host named " + host + " is at work under another token; choose another --name");
        }
    }

    private boolean holds(Claim claim) {
        return valid.test(claim.caller())
                && Duration.between(claim.heard(), clock.instant()).compareTo(CLAIM) < 0;
    }

    private String signature(String statement) {
        return Base64.getEncoder().encodeToString(mac.doFinal(statement.getBytes(StandardCharsets.UTF_8)));
    }

    private record Claim(Caller caller, Instant heard) {}
}
