package dev.ttfleet.agent.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class SecretsTest {
    private static final String KEY = "hf_MadeUpValue0123456789";
    private final Secrets secrets = new Secrets();

    @Test
    void aKeyIsHiddenWholeAndAsPytestShortensIt() {
        secrets.add(KEY);
        assertThat(secrets.hiddenIn("token = '" + KEY + "' é")).isEqualTo("token = '[redacted]' é");
        assertThat(secrets.hiddenIn("assert 'hf_MadeUpVal...ue0123456789' == 'Made'"))
                .isEqualTo("assert '[redacted]...[redacted]' == 'Made'");
    }

    @Test
    void aPasswordIsHiddenAsFormatsQuoteItAndItsHostIsNot() {
        secrets.add("a&b\"c<d>e");
        secrets.add("https://ada:hunter22@proxy.example.com");
        assertThat(secrets.hiddenIn(
                        "a&amp;b&quot;c&lt;d&gt;e a&b\\\"c<d>e a%26b%22c%3Cd%3Ee hunter22 https://proxy.example.com"))
                .isEqualTo("[redacted] [redacted] [redacted] [redacted] https://proxy.example.com");
    }

    @Test
    void aFileKeepsItsLengthWhereverTheSecretLies() throws IOException {
        secrets.add(KEY);
        for (int before = (1 << 16) - 30; before < (1 << 16) + 60; before++) {
            String head = "\u00ff".repeat(before);
            var masked = new ByteArrayOutputStream();
            secrets.copyMasked(
                    new ByteArrayInputStream((head + KEY + "\0" + KEY).getBytes(StandardCharsets.ISO_8859_1)), masked);
            assertThat(masked.toString(StandardCharsets.ISO_8859_1))
                    .isEqualTo(head + "*".repeat(24) + "\0" + "*".repeat(24));
        }
    }
}
