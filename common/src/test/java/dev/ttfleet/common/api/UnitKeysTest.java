package dev.ttfleet.common.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class UnitKeysTest {
    private static final List<String> KEYS = List.of(
            "math:start:5/wormhole",
            "math:start:5/wormhole/0/board",
            "math:start:50/wormhole",
            "math:start:70/wormhole",
            "math:start2:5/wormhole");

    private static List<String> picked(String typed) {
        return UnitKeys.readings(typed).stream()
                .map(reading -> KEYS.stream().filter(reading).toList())
                .filter(keys -> !keys.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    @Test
    void aPointsIdPicksItsMeasurementAndItsConfirmationsAlone() {
        assertThat(picked("math:start:5")).isEqualTo(KEYS.subList(0, 2));
        assertThat(picked("math:start:7")).isEmpty();
    }

    @Test
    void anyOtherStartPicksAllThatHaveIt() {
        assertThat(picked("math:start:")).isEqualTo(KEYS.subList(0, 4));
        assertThat(picked("math")).isEqualTo(KEYS);
    }

    @Test
    void aPointThatRanOnlyLiveNeedsNoSuchWord() {
        List<Predicate<String>> readings = UnitKeys.readings("math:start:3");

        assertThat(readings)
                .anyMatch(it -> it.test("math:start:live:3/wormhole"))
                .noneMatch(it -> it.test("math:start:live:30/wormhole"));
    }
}
