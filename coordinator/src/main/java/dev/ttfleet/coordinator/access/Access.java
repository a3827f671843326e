package dev.ttfleet.coordinator.access;

import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The coordinator's credentials, as kept in its data folder. */
public final class Access implements AutoCloseable {
    private final Listening listening;
    private final Authority authority;
    private final Identity identity;
    private final Tokens tokens;

    private Access(Listening listening, Authority authority, Identity identity, Tokens tokens) {
        this.listening = listening;
        this.authority = authority;
        this.identity = identity;
        this.tokens = tokens;
    }

    /** Makes the CA, {@code admin.token} and {@code agent.token} at first start. */
    public static Access open(Path data, Listening listening) throws IOException {
        requireReadable("--tls-cert", listening.tlsCert());
        requireReadable("--tls-key", listening.tlsKey());
        Authority authority = Authority.open(data);
        Identity identity = authority.identity("ttfleet coordinator", listening.names());
        String pin = listening.tlsCert() == null ? Keys.fingerprint(authority.certificate()) : null;
        return new Access(listening, authority, identity, Tokens.open(data, pin));
    }

    private static void requireReadable(String flag, @Nullable Path file) throws IOException {
        if (file != null && (!Files.isReadable(file) || Files.isDirectory(file))) {
            throw new IOException(flag + " " + file + ": cannot read that file");
        }
    }

    public Listening listening() {
        return listening;
    }

    public Tokens tokens() {
        return tokens;
    }

    /** Signs for the coordinator alone, never for an agent. */
    public Authority authority() {
        return authority;
    }

    /** The coordinator's key and certificate from its own CA. */
    public Identity identity() {
        return identity;
    }

    /** What the HTTP server shows its clients; empty where it speaks plain HTTP. */
    public Optional<KeyCertOptions> https() {
        Path certificate = listening.tlsCert();
        Path key = listening.tlsKey();
        if (certificate != null && key != null) {
            return Optional.of(new PemKeyCertOptions()
                    .setCertPath(certificate.toAbsolutePath().toString())
                    .setKeyPath(key.toAbsolutePath().toString()));
        }
        return listening.https() ? Optional.of(identity.options()) : Optional.empty();
    }

    @Override
    public void close() {
        tokens.close();
    }
}
