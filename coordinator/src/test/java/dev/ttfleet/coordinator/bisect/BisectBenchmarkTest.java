package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.bisect.BisectBenchmark.Score;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @Test
    void twentyTestsTakeAQuarterOfTheBuildsOfTwentyBisects() {
        SharedBuildsBenchmark.Builds builds = SharedBuildsBenchmark.manyTests(5, 1, 2, 4);
        assertThat(builds.right()).isEqualTo(1);
        assertThat(builds.with()).isLessThan(builds.without() / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", metric: {pattern: x}"})
    void listedArtefactsSaveBuilds(String options) {
        SharedBuildsBenchmark.Builds builds = SharedBuildsBenchmark.artefacts(20, 1, 1, 8, options);
        assertThat(builds.right()).isEqualTo(1);
        assertThat(builds.with()).isLessThan(2).isLessThanOrEqualTo(builds.without());
    }
}
