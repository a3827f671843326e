package dev.ttfleet.coordinator.bisect.pins;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PinTest {
    private static final Pin PIN =
            new Pin("https://example.com/org/inner.git", "inner", "CMakeLists.txt", "INNER_VERSION", null);
    private static final String DECOYS = """
            option(USE_CUSTOM_INNER_VERSION "Take \\"INNER_VERSION\\" (from the user" OFF)
            # set(INNER_VERSION "dead001")
            #[=[
            set(INNER_VERSION "dead002")
            ]=]
            message("set(INNER_VERSION dead003)")
            set(OLD_INNER_VERSION "dead004")
            set(INNER_VERSION_2 "dead005")
            set(INNER_VERSION "${OVERRIDE}")
            set(INNER_VERSION "" CACHE STRING "dead006")
            ExternalProject_Add(extras GIT_REPOSITORY https://example.com/org/inner-extras.git GIT_TAG dead007)
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set(INNER_VERSION \"%s\")",
                "if (NOT DEFINED INNER_VERSION OR (NOT X))\r\n    set(INNER_VERSION \"%s\")\r\nendif()",
                "SET ( INNER_VERSION # the pin\n %s )",
                "set(INNER_VERSION \"%s\" CACHE STRING \"The commit\")",
                "set(INNER_VERSION [[%s]])",
                "ExternalProject_Add(inner\n GIT_REPOSITORY git@example.com:org/inner.git\n GIT_TAG %s\n)"
            })
    void readsAndRewritesOnlyThePin(String spelling) {
        for (String value : List.of("c2c6a4c", "v0.49.0", "a".repeat(40))) {
            String text = DECOYS + spelling.formatted(value) + "\n" + DECOYS;
            assertThat(PIN.valueIn(text)).contains(value);
            assertThat(PIN.rewrite(text, "new")).isEqualTo(DECOYS + spelling.formatted("new") + "\n" + DECOYS);
        }
    }

    @Test
    void decoysAndUnfinishedFilesHaveNoPin() {
        for (int length = 0; length <= DECOYS.length(); length++) {
            assertThat(PIN.valueIn(DECOYS.substring(0, length))).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"^inner = (\\S+)", "^inner = \\K\\S+"})
    void usersPatternFindsThePlaceToRewrite(String pattern) {
        var pin = new Pin("/srv/inner", "inner", "versions", null, pattern);
        assertThat(pin.rewrite("a = abc\ninner = abc\nnot inner = abc\n", "new"))
                .isEqualTo("a = abc\ninner = new\nnot inner = abc\n");
    }
}
