package dev.ttfleet.coordinator.api.http;

import io.vertx.core.Vertx;
import io.vertx.core.net.KeyCertOptions;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.util.Map;
import javax.net.ssl.X509KeyManager;

/** A server starts with a key that is not its certificate's, and then fails every handshake without saying why. */
final class KeyMatch {
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    private KeyMatch() {}

    static void require(KeyCertOptions tls, Vertx vertx) throws IOException {
        X509KeyManager keys;
        try {
            keys = (X509KeyManager) tls.getKeyManagerFactory(vertx).getKeyManagers()[0];
        } catch (Exception e) {
            throw new IOException(
                    "cannot read a PEM certificate chain and an unencrypted RSA or EC key: " + e.getMessage()
                            + "; check --tls-cert and --tls-key",
                    e);
        }
        for (Map.Entry<String, String> kind : SIGNATURES.entrySet()) {
            String alias = keys.chooseServerAlias(kind.getKey(), null, null);
            if (alias != null
                    && signsFor(
                            keys.getPrivateKey(alias),
                            keys.getCertificateChain(alias)[0].getPublicKey(),
                            kind.getValue())) {
                return;
            }
        }
        throw new IOException(
                "--tls-key is not the key of the first certificate in --tls-cert, which must be the server's own");
    }

    private static boolean signsFor(PrivateKey key, PublicKey holder, String algorithm) {
        try {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(holder);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
