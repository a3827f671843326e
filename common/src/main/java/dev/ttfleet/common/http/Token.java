package dev.ttfleet.common.http;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A token as users hold it: {@code ttf_SECRET.PIN}. The pin is the SHA-256 of the coordinator's CA certificate; a token
 * without one leaves the trust in the coordinator to the system's CAs.
 */
public record Token(String secret, @Nullable String pin) {
    private static final String PREFIX = "ttf_";
    private static final Pattern PINNED = Pattern.compile("(" + PREFIX + "\\w+)\\.([0-9a-f]{64})");

    public static Token random(@Nullable String pin) {
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        return new Token(PREFIX + HexFormat.of().formatHex(secret), pin);
    }

    /** Any text is a token; whether it is a known one is for the coordinator to say. */
    public static Token parse(String text) {
        Matcher pinned = PINNED.matcher(text.strip());
        return pinned.matches() ? new Token(pinned.group(1), pinned.group(2)) : new Token(text.strip(), null);
    }

    public String text() {
        return pin == null ? secret : secret + "." + pin;
    }

    @Override
    public String toString() {
        return "Token[hidden]";
    }
}
