package dev.ttfleet.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://ada:secret@host/x.git        | https://host/x.git
            HTTP://token@host:8/x                | HTTP://host:8/x
            https://ada@corp:p@ss@host/x@v1      | https://host/x@v1
            https:\\/\\/ada:secret@host\\/x      | https:\\/\\/host\\/x
            ssh://git:secret@host/x              | ssh://git@host/x
            ssh://git@host:22/x                  | ssh://git@host:22/x
            git@host:x.git                       | git@host:x.git
            see https://host or ask ada@corp     | see https://host or ask ada@corp
            """)
    void onlyCredentialsAreRemoved(String text, String expected) {
        assertThat(Credentials.strip(text)).isEqualTo(expected);
    }
}
