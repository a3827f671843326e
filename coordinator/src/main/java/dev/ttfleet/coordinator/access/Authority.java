package dev.ttfleet.coordinator.access;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A private certificate authority. */
public final class Authority {
    private static final Duration OWN_LIFE = Duration.ofDays(30 * 365);
    private static final Duration LEAF_LIFE = Duration.ofDays(10 * 365);
    private final PrivateKey key;
    private final X509Certificate certificate;

    private Authority(PrivateKey key, X509Certificate certificate) {
        this.key = key;
        this.certificate = certificate;
    }

    /** A new authority that lives in memory only. */
    public static Authority create(String name) {
        KeyPair keys = Keys.generate();
        X500Name subject = subject(name);
        return new Authority(
                keys.getPrivate(),
                sign(draft(subject, subject, keys.getPublic(), OWN_LIFE), keys.getPrivate(), draft -> {
                    draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
                    draft.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
                    draft.addExtension(
                            Extension.subjectKeyIdentifier,
                            false,
                            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
                }));
    }

    /** The coordinator's own, made at first start. Key and certificate share a file, so that no crash parts them. */
    public static Authority open(Path data) throws IOException {
        Path file = data.resolve("ca.key");
        if (!Files.exists(file)) {
            Authority made = create("ttfleet coordinator CA");
            AtomicFile.writeDurably(
                    file, (Keys.pem(made.key) + Keys.pem(made.certificate)).getBytes(StandardCharsets.US_ASCII));
        }
        String pem = Files.readString(file, StandardCharsets.ISO_8859_1);
        Authority authority;
        try {
            authority = new Authority(Keys.privateKey(pem), Keys.certificate(pem));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    file + " is damaged: " + e.getMessage() + ". Restore it, or delete it and hand out new tokens", e);
        }
        AtomicFile.write(data.resolve("ca.pem"), Keys.pem(authority.certificate).getBytes(StandardCharsets.US_ASCII));
        return authority;
    }

    public X509Certificate certificate() {
        return certificate;
    }

    /** A new key with a certificate for some host names and addresses. */
    public Identity identity(String name, List<String> hosts) {
        KeyPair keys = Keys.generate();
        return new Identity(keys.getPrivate(), List.of(certify(name, keys.getPublic(), hosts), certificate));
    }

    /** The certificate serves both ends of a connection, since the bus connects in both directions. */
    public X509Certificate certify(String name, PublicKey holder, List<String> hosts) {
        X500Name issuer =
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        GeneralName[] names = hosts.stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        return sign(draft(issuer, subject(name), holder, LEAF_LIFE), key, draft -> {
            draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
            draft.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
            draft.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
                KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth
            }));
            draft.addExtension(
                    Extension.authorityKeyIdentifier,
                    false,
                    new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate.getPublicKey()));
            if (names.length > 0) {
                draft.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
            }
        });
    }

    private static X500Name subject(String name) {
        return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
    }

    private static X509v3CertificateBuilder draft(X500Name issuer, X500Name subject, PublicKey holder, Duration life) {
        // It is valid from 1970, since a host's clock may be far behind this one, or this one far ahead.
        Instant now = Instant.now();
        return new JcaX509v3CertificateBuilder(
                issuer,
                new BigInteger(127, new SecureRandom()),
                Date.from(Instant.EPOCH),
                Date.from(now.plus(life)),
                subject,
                holder);
    }

    private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key, Extensions extensions) {
        try {
            extensions.addTo(draft);
            return new JcaX509CertificateConverter()
                    .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("cannot sign a certificate: " + e.getMessage(), e);
        }
    }

    private interface Extensions {
        void addTo(X509v3CertificateBuilder draft) throws IOException, GeneralSecurityException;
    }
}
