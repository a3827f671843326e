package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Verdict;
import org.junit.jupiter.api.Test;

/** A small, seeded share of the benchmark. */
class OddsTest {
    @Test
    void noiseIsNoFinding() {
        assertThat(Odds.falseFindings(15)).isZero();
    }

    @Test
    void aRareRaceOnEveryBoardIsSeldomPutDownToSome() {
        assertThat(Odds.wronglyConfined(200, Verdict.MISMATCH)).isLessThan(6);
    }

    @Test
    void aOneCountWindowIsFound() {
        assertThat(Odds.windowsFound(15)).isGreaterThanOrEqualTo(13);
    }

    @Test
    void noiseSeldomGivesALiveFinding() {
        assertThat(Odds.falseLiveFindings(20, 0.05)).isZero();
    }
}
