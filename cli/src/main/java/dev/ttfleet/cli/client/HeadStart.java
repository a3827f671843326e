package dev.ttfleet.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.thread.Daemons;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** Sets up JSON and TLS on another core while the command line is read. Each is a fifth of a client command's time. */
public final class HeadStart {
    private HeadStart() {}

    public static void begin() {
        Daemons.named("head-start").newThread(HeadStart::load).start();
    }

    private static void load() {
        try {
            SSLContext tls = SSLContext.getInstance("TLS");
            // With no trust manager at all, since the default one would read every CA of the system.
            tls.init(null, new TrustManager[0], null);
            tls.createSSLEngine();
            KeyPairGenerator.getInstance("X25519").generateKeyPair();
        } catch (GeneralSecurityException e) {
            // The command meets the same fault if it needs TLS, and then reports it.
        }
        Json.read("[{\"a\": 1}]", JsonNode.class);
    }
}
