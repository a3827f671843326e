package dev.ttfleet.common.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class UserPatternTest {
    @Test
    void theValueIsWhatFollowsKeepOrTheFirstGroupOrTheWholeOfTheLastMatch() {
        String log = "rate: 700 rate: 710";
        assertThat(UserPattern.compile("(rate):\\s*\\K[0-9.]+").lastValueIn(log))
                .contains("710");
        assertThat(UserPattern.compile("rate: (\\d)\\d+").lastValueIn(log)).contains("7");
        assertThat(UserPattern.compile("\\d+").lastValueIn(log)).contains("710");
        assertThat(UserPattern.compile("speed").lastValueIn(log)).isEmpty();
    }

    @Test
    void anEscapedBackslashBeforeKIsText() {
        assertThat(UserPattern.compile("a\\\\Kb").lastValueIn("a\\Kb")).contains("a\\Kb");
        assertThat(UserPattern.compile("\\Qa\\Kb\\E").lastValueIn("a\\Kb")).contains("a\\Kb");
    }

    @Test
    void aPatternThatBacktracksWithoutEndIsGivenUp() {
        assertThatThrownBy(() -> UserPattern.compile("(.*a){20}b").foundIn("a".repeat(200)))
                .isInstanceOf(UserPattern.TooSlowException.class);
    }
}
