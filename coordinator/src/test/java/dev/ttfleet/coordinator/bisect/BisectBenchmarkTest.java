package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.bisect.BisectBenchmark.Score;
import org.junit.jupiter.api.Test;

/** A few seeded trials of each row that has a bar, with room for the small sample. */
class BisectBenchmarkTest {
    @Test
    void eightBoardsBeatASerialBisect() {
        Score score = BisectBenchmark.measure(BisectBenchmark.PLAIN, 40, 1);
        assertThat(score.right()).isEqualTo(1);
        assertThat(score.speedUp()).isGreaterThan(2.3);
    }

    @Test
    void flakyTestIsBisectedWithFewRunsAndBuilds() {
        Score score = BisectBenchmark.measure(BisectBenchmark.FLAKY_TEST, 40, 1);
        assertThat(score.right()).isGreaterThanOrEqualTo(0.95);
        assertThat(score.runs()).isLessThan(230);
        assertThat(score.builds()).isLessThan(16);
    }

    @Test
    void noisyMetricIsBisectedWithoutKnowingItsSize() {
        Score score = BisectBenchmark.measure(BisectBenchmark.NOISY_METRIC, 40, 1);
        assertThat(score.right()).isGreaterThanOrEqualTo(0.97);
        assertThat(score.runs()).isLessThan(85);
    }

    @Test
    void noiseAloneGetsNoCulprit() {
        assertThat(BisectBenchmark.measure(BisectBenchmark.ALWAYS_FLAKY, 100, 1).wrong())
                .isLessThanOrEqualTo(0.01);
        assertThat(BisectBenchmark.measure(BisectBenchmark.STEADY_METRIC, 10, 1).wrong())
                .isZero();
    }
}
