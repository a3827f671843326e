package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BisectKindTest {
    private final FakeRepository line = FakeRepository.linear(20);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    good: c9, bad: c3 | the ends are reversed
                    good: c20 | the same commit
                    good: v9 | bisect.good cannot be used: origin has no v9
                    bad: c3 | good
                    good: c0, flakey: true | flaky
                    good: c0, skip: [nothing] | origin has no nothing
                    good: c0, confidence: 0.95 | applies only with flaky
                    good: c0, flaky: true, confidence: 99 | a fraction from 0.9 to 0.999999
                    good: c0, metric: {pattern: '[0-9.]*'}| matches even an empty line
                    good: c0, on_hang: maybe | untestable
                    good: c0, metric: {pattern: '('} | is not a regular expression
                    good: c0, metric: {pattern: x}, on_hang: bad | cannot be bad without metric.threshold
                    good: c0, metric: {pattern: x, threshold: 1, min_change: 0.1} | no use beside a threshold
                    """)
    void refusesABadSectionByName(String section, String message) {
        assertThatThrownBy(() -> line.plan(section))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("job.yaml:2", message);
    }

    @Test
    void refusesARefAndUnrelatedEnds() {
        assertThatThrownBy(() -> line.plan("{repo: origin, ref: main}", "good: c0"))
                .hasMessageContaining("source.ref has no meaning in a bisect");
        assertThatThrownBy(() -> FakeRepository.of(new int[][] {{}, {}, {1}}).plan("good: c0"))
                .hasMessageContaining("no history in common");
    }

    @Test
    void scriptsPatternReachesTheUnitsUnchanged() {
        String pattern = "Sample per second:\\s*\\K[0-9.]+";
        BisectPlan plan = line.plan("good: c0, metric: {pattern: '" + pattern + "', threshold: 540}");
        assertThat(plan.trial().capture().metrics()).containsOnlyKeys("metric").containsValue(pattern);
        assertThat(new BisectKind().describe("job", plan).details())
                .contains("Range: 20 commits", "Method: plain; a value below 540 is bad");
    }

    @Test
    void reportHasTheCulpritEveryProbeAndTotals() {
        Bisected bisect = Bisected.run(line, "good: c0", Truth.failing(n -> n >= 7));
        JsonNode json = bisect.json();
        assertThat(json.get("culprit").asText()).isEqualTo(line.id(7));
        assertThat(String.join(" ", (Iterable<String>) json::fieldNames))
                .isEqualTo(
                        "job id kind name state outcome message simulated simulator reason culprit candidates chain clean_builds"
                                + " confidence effect warnings method find good bad commits totals ranges probes stages failed_builds fixer");
        assertThat(json.at("/chain/0").has("pin_move")).isFalse();
        assertThat(json.at("/chain/0/subject").asText()).isEqualTo("Change 7");
        assertThat(json.get("simulated").asBoolean()).isTrue();
        assertThat(json.get("probes")).hasSize(bisect.fleet().observations().size());
        assertThat(json.at("/probes/0/log").asText()).isEqualTo("/api/v1/jobs/job/logs?attempt=1");
        assertThat(json.get("probes").findValues("left"))
                .extracting(JsonNode::asInt)
                .isSortedAccordingTo(Comparator.reverseOrder())
                .endsWith(1);
        double built = json.get("probes").findValues("build_seconds").stream()
                .mapToDouble(JsonNode::asDouble)
                .sum();
        assertThat(json.at("/totals/build_seconds").asDouble()).isPositive().isBetween(built - 0.01, built + 0.01);
        assertThat(bisect.report("md"))
                .contains(
                        "simulated boards",
                        "| " + line.id(7) + " | Lab    | 1970-01-01T00:00:00Z | Change 7 |",
                        "1h06m");
    }

    @Test
    void failedBuildThatAnswersTwoUnitsIsTimedOnce() {
        Planner planner = new BisectKind().planner(line.plan("good: c0, flaky: true"), 0);
        var timings = new Timings(Instant.EPOCH, Duration.ofSeconds(2), Duration.ofSeconds(60), Duration.ZERO);
        var failed = new Result(Outcome.BUILD_FAILED, "no", List.of(), timings, Compiled.UNKNOWN, null);
        planner.observe(new Observation(line.id(5) + ".1", "job.1", null, failed, null));
        planner.observe(new Observation(line.id(5) + ".2", "job.1", null, failed, null));
        JsonNode totals =
                Json.read(Bisected.report(planner, "json"), JsonNode.class).get("totals");
        assertThat(totals.get("builds").asInt()).isEqualTo(1);
        assertThat(totals.get("build_seconds").asDouble()).isEqualTo(60);
    }

    @Test
    void runningJobHasNoOutcomeAndNoCulprit() {
        Planner planner = new BisectKind().planner(line.plan("good: c0"), 0);
        JsonNode json = Json.read(Bisected.report(planner, "json"), JsonNode.class);
        assertThat(json.get("outcome").isNull()).isTrue();
        assertThat(json.get("culprit").isNull()).isTrue();
        assertThat(Bisected.report(planner, "md")).contains("20 of 20 commits left");
    }

    @Test
    void subjectStaysText() {
        FakeRepository odd = FakeRepository.linear(3).withSubjects("a|b <b>\ngit bisect reset ");
        Bisected bisect = Bisected.run(odd, "good: c0", Truth.failing(n -> n >= 2));
        assertThat(bisect.report("md")).doesNotContain("a|b", "<b>", "\ngit");
        assertThat(bisect.report("log")).doesNotContain("\ngit bisect reset");
    }
}
