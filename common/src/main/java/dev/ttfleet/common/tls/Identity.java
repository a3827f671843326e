package dev.ttfleet.common.tls;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A private key with the certificates that vouch for it.
 *
 * @param chain the key's own certificate first
 */
public record Identity(PrivateKey key, List<X509Certificate> chain) {
    static {
        // Vert.x passes a key through a key store that never leaves memory. Stretching that store's dummy password took
        // two fifths of each reconnection.
        System.getProperties().putIfAbsent("keystore.pkcs12.keyPbeIterationCount", "1");
    }

    public PemKeyCertOptions options() {
        return new PemKeyCertOptions()
                .setKeyValue(Buffer.buffer(Keys.pem(key)))
                .setCertValue(Buffer.buffer(chain.stream().map(Keys::pem).collect(Collectors.joining())));
    }

    @Override
    public String toString() {
        return chain.get(0).getSubjectX500Principal().getName();
    }
}
