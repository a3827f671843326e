package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A small, seeded share of the benchmark. */
class OddsTest {
    @Test
    void noiseIsNoFinding() {
        assertThat(Odds.falseFindings(15)).isZero();
    }

    @Test
    void aOneCountWindowIsFound() {
        assertThat(Odds.windowsFound(15)).isGreaterThanOrEqualTo(13);
    }

    @Test
    void everyKnownShapeOfWindowIsFoundAndTheWideOnesEarly() {
        double[] speedUps =
                Odds.SHAPES.stream().mapToDouble(it -> Odds.speedUp(it, 9)).toArray();
        assertThat(speedUps).doesNotContain(0);
        assertThat(Math.exp(Arrays.stream(speedUps).map(Math::log).average().orElseThrow()))
                .isGreaterThan(4);
    }
}
