package dev.ttfleet.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecrecyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
HF_TOKEN | anything | true | false
AWS_SECRET_ACCESS_KEY | /JalrXUtnFEMI/K7MDENG | true | false
DB_PASSWORD | 12345678 | true | false
HTTPS_PROXY | http://ada:hunter22@proxy:3128 | true | false
TT_MODEL | hf_MadeUpValue0123456789 | true | false
LICENCE | correct-horse | false | false
REPORT_URL | https://example.com/hook/abc?sig=1 | false | false
HTTPS_PROXY | http://proxy.example.com:3128 | false | true
HF_HOME | /mnt/models/hugging face | false | true
LIBS | /opt/a:/opt/b: | false | true
GOOGLE_APPLICATION_CREDENTIALS | /dev/null | false | true
TOKENIZERS_PARALLELISM | false | false | true
MAX_TOKENS | 131072 | false | true
ARCH_NAME | wormhole_b0 | false | true
""")
    void aVariableIsASecretOrHarmlessOrNeither(String name, String value, boolean secret, boolean harmless) {
        assertThat(Secrecy.looksSecret(name, value)).isEqualTo(secret);
        assertThat(Secrecy.isHarmless(name, value)).isEqualTo(harmless);
    }
}
