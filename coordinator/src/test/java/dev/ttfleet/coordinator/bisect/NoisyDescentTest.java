package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Descents in which one run settles nothing. */
class NoisyDescentTest extends PinnedCase {
    /** Slow code loses 7%, which is less than the boards differ by. */
    private JsonNode calibrated() {
        var random = new Random(7);
        fleet.test = (slow, board) -> Truth.measured(
                (500 + 50 * fleet.boards().indexOf(board)) * (slow ? 0.93 : 1) * (1 + 0.005 * random.nextGaussian()));
        return bisect("metric: {pattern: x}");
    }

    /** Slow code passes two times in five. */
    private JsonNode flaky() {
        var random = new Random(7);
        fleet.passesByChance = unit -> random.nextDouble() < 0.4;
        return bisect("flaky: true");
    }

    private void assertBlamesMetal(JsonNode report, int commit) {
        assertThat(report.path("chain").findValuesAsText("commit"))
                .as(report.path("message").asText())
                .containsExactly(mlir.get(1), metal.get(commit));
        assertThat(report.path("stages").findValuesAsText("purpose")).contains("ends", "control");
        assertThat(report.path("probes").findValuesAsText("rung")).contains("commit-patch");
    }

    private void assertClearsMetal(JsonNode report) {
        assertThat(report.path("reason").asText())
                .as(report.path("message").asText())
                .isEqualTo("dependency-innocent");
        assertThat(report.path("culprit").asText()).isEqualTo(mlir.get(1));
    }

    @Test
    void flakyFailureIsFollowedPastACommitThatNeedsAPatch() throws IOException {
        stack("1211", 2, "31other");
        fleet.cache(metal.get(1), PinnedFleet.diff("uses_api", "1", "1 2"));

        JsonNode report = flaky();

        assertBlamesMetal(report, 2);
        assertThat(report.path("confidence").asDouble()).isBetween(0.99, 1.0);
        assertThat(report.at("/effect/bad_failure_rate").asDouble()).isBetween(0.35, 0.85);
    }

    @Test
    void flakyFailureOfTheUpliftsOwnClearsTheDependency() throws IOException {
        stack("111", 99, "21slow");

        assertClearsMetal(flaky());
    }

    @Test
    void calibratedMetricIsFollowedPastACommitThatNeedsAPatch() throws IOException {
        stack("1211", 2, "31other");
        fleet.cache(metal.get(1), PinnedFleet.diff("uses_api", "1", "1 2"));

        JsonNode report = calibrated();

        assertBlamesMetal(report, 2);
        assertThat(report.path("confidence").asDouble()).isBetween(0.999, 1.0);
        assertThat(report.at("/effect/change").asDouble()).isBetween(-0.085, -0.055);
        assertThat(report.path("probes").findValuesAsText("board")).contains("a", "b", "c", "d");
    }

    @Test
    void calibratedLossOfTheUpliftsOwnClearsTheDependency() throws IOException {
        stack("111", 99, "21slow");

        assertClearsMetal(calibrated());
    }
}
