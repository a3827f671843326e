package dev.ttfleet.common.tls;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** P-256 keys and X.509 certificates, to and from PEM. Bad text gives an {@link IllegalArgumentException}. */
public final class Keys {
    private static final String CERTIFICATE = "CERTIFICATE";
    private static final String PRIVATE = "PRIVATE KEY";
    private static final String PUBLIC = "PUBLIC KEY";

    private Keys() {}

    public static KeyPair generate() {
        return orRefuse(() -> {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        });
    }

    public static String pem(X509Certificate certificate) {
        return armour(CERTIFICATE, orRefuse(certificate::getEncoded));
    }

    public static String pem(PrivateKey key) {
        return armour(PRIVATE, key.getEncoded());
    }

    public static String pem(PublicKey key) {
        return armour(PUBLIC, key.getEncoded());
    }

    public static X509Certificate certificate(String pem) {
        return orRefuse(() -> (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(content(CERTIFICATE, pem))));
    }

    public static PrivateKey privateKey(String pem) {
        return orRefuse(
                () -> KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(content(PRIVATE, pem))));
    }

    public static PublicKey publicKey(String pem) {
        return orRefuse(
                () -> KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(content(PUBLIC, pem))));
    }

    public static String fingerprint(X509Certificate certificate) {
        return DigestUtils.sha256Hex(orRefuse(certificate::getEncoded));
    }

    private static String armour(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    private static byte[] content(String label, String pem) {
        Matcher block =
                Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END").matcher(pem);
        if (!block.find()) {
            throw new IllegalArgumentException("it holds no " + label.toLowerCase(Locale.ROOT) + " in PEM form");
        }
        return Base64.getMimeDecoder().decode(block.group(1));
    }

    private static <T> T orRefuse(Step<T> step) {
        try {
            return step.run();
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private interface Step<T> {
        T run() throws GeneralSecurityException;
    }
}
