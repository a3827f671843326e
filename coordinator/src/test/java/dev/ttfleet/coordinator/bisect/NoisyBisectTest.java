package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NoisyBisectTest {
    private static final String FLAKY = "good: c0, flaky: true";
    private static final String CALIBRATED = "good: c0, metric: {pattern: x}";
    private static final String THRESHOLD = "good: c0, metric: {pattern: x, threshold: 540}";

    private final FakeRepository line = FakeRepository.linear(64);
    private final Random random = new Random(7);

    private static Truth values(double before, double after) {
        return Truth.of((n, board) -> Truth.measured(n >= 20 ? after : before));
    }

    @Test
    void flakySearchStatesItsConfidenceAndBothRates() {
        Bisected bisect = Bisected.run(line, FLAKY, Truth.flaky(n -> n >= 20, 0.05, 0.5, random));
        assertThat(bisect.culprit()).isEqualTo(20);
        assertThat(bisect.json().get("confidence").asDouble()).isBetween(0.99, 1.0);
        assertThat(bisect.json().at("/effect/good_failure_rate").asDouble()).isBetween(0.0, 0.15);
        assertThat(bisect.json().at("/effect/bad_failure_rate").asDouble()).isBetween(0.3, 0.7);
        assertThat(bisect.message()).contains("Confidence: 99", "raises the failure rate");
    }

    @Test
    void flakySearchNeverBlamesTheEdgeOfAnUntestableBlock() {
        Truth truth = Truth.flaky(n -> n >= 41, 0, 0.5, random).withBroken(n -> n >= 20 && n <= 35);
        assertThat(Bisected.run(line, FLAKY, truth).culprit()).isEqualTo(41);
        Bisected hidden = Bisected.run(line, FLAKY, truth.withBroken(n -> n >= 39 && n <= 42));
        assertThat(hidden.outcome()).isEqualTo("ambiguous");
        assertThat(hidden.candidates()).containsExactly(39, 40, 41, 42, 43);
    }

    @Test
    void flakySearchFollowsMergesAndNamesABadMergeBase() {
        var merged = FakeRepository.of(new int[][] {{}, {0}, {0}, {2}, {1, 3}, {4}});
        assertThat(Bisected.run(merged, FLAKY, Truth.flaky(n -> merged.descends(n, 3), 0, 0.5, random))
                        .culprit())
                .isEqualTo(3);
        var forked = FakeRepository.of(new int[][] {{}, {0}, {0}, {2}});
        assertThat(Bisected.run(forked, "good: c1, flaky: true", Truth.flaky(n -> n != 1, 0, 0.6, random))
                        .message())
                .contains("The merge base");
    }

    @Test
    void testThatNeverFailsOrAlwaysDoesHasNoCulprit() {
        assertThat(Bisected.run(line, FLAKY, Truth.failing(n -> false)).outcome())
                .isEqualTo("no-culprit");
        assertThat(Bisected.run(line, FLAKY, Truth.failing(n -> true)).outcome())
                .isEqualTo("no-culprit");
    }

    @Test
    void flakySearchBuildsOnASecondHostOnlyWhenThatPays() {
        Bisected bisect = Bisected.run(line, FLAKY, Truth.flaky(n -> n >= 20, 0.02, 0.3, random));
        assertThat(bisect.fleet().builds())
                .as("one for each, and clean ones of the culprit and its parent on each host")
                .isLessThanOrEqualTo(bisect.fleet().commitsBuilt() + 4);
    }

    @Test
    void firstValuesThatHappenToAgreeDoNotEndTheSearch() {
        Planner planner = new BisectKind().planner(line.plan(CALIBRATED), 0);
        var fleet = new SimulatedFleet(line, values(1, 1), 1, 3);
        Result same = Fixtures.completed(List.of(Truth.measured(542)), Timings.none(Instant.EPOCH));
        for (Board board : fleet.boards()) {
            for (int end : new int[] {0, 64}) {
                String key = line.id(end) + "." + (fleet.boards().indexOf(board) + 1);
                planner.observe(new Observation(key, "job.1", board, same, null));
            }
        }
        assertThat(planner.conclusion(fleet)).isEmpty();
    }

    @Test
    void budgetEndsTheSearchWithoutACulprit() {
        Bisected bisect = Bisected.run(line, FLAKY + ", max_runs: 30", Truth.flaky(n -> n >= 20, 0.02, 0.3, random));
        assertThat(bisect.outcome()).isEqualTo("inconclusive");
        assertThat(bisect.message()).contains("after 30 runs", "max_runs");
        assertThat(bisect.culprit()).isEqualTo(-1);
        assertThat(bisect.fleet().runs()).isEqualTo(30);
    }

    @Test
    void calibrationRunsBothEndsOnEveryBoardAndMeasuresTheChange() {
        Bisected bisect = Bisected.run(line, CALIBRATED, Truth.noisy(n -> n >= 20, -0.07, 0.01, random));
        assertThat(bisect.culprit()).isEqualTo(20);
        assertThat(bisect.json().at("/effect/change").asDouble()).isBetween(-0.085, -0.055);
        for (int end : new int[] {0, 64}) {
            assertThat(bisect.probesOf(end))
                    .extracting(probe -> probe.reading().board())
                    .containsAll(bisect.fleet().boards());
        }
    }

    @Test
    void calibrationTakesALatencyAndAMetricWithoutNoise() {
        String lower = "good: c0, metric: {pattern: x, better: lower}";
        assertThat(Bisected.run(line, lower, values(10, 10.3)).culprit()).isEqualTo(20);
        assertThat(Bisected.run(line, lower, values(1, 900)).culprit()).isEqualTo(20);
        assertThat(Bisected.run(line, lower, values(10, 10)).outcome()).isEqualTo("no-culprit");
    }

    @Test
    void changeBelowTheSmallestOfInterestIsNoRegression() {
        String section = "good: c0, metric: {pattern: x, min_change: 0.05}";
        assertThat(Bisected.run(line, section, values(100, 99)).outcome()).isEqualTo("no-culprit");
    }

    @Test
    void improvementIsNoRegression() {
        assertThat(Bisected.run(line, CALIBRATED, values(400, 500)).message())
                .contains("the other way round", "find: fix", "metric.better");
    }

    @Test
    void calibrationGoesOnWhenABoardLeaves() {
        var fleet = new SimulatedFleet(line, Truth.noisy(n -> n >= 20, -0.1, 0.01, random), 2, 4);
        Planner planner = new BisectKind().planner(line.plan(CALIBRATED), 0);
        fleet.step(planner);
        fleet.remove(fleet.boards().get(0));
        assertThat(fleet.run(planner).message()).contains(line.shortId(20));
    }

    @Test
    void runThatCrashedIsNeverScored() {
        var crashed = new Run(Verdict.ERROR, 139, Duration.ZERO, null, Map.of(Rules.Metric.NAME, 1.0));
        Truth truth = Truth.of((n, board) -> n == 19 ? crashed : Truth.measured(n >= 20 ? 426 : 600));
        for (String section : List.of(THRESHOLD, CALIBRATED)) {
            Bisected bisect = Bisected.run(line, section, truth);
            assertThat(bisect.candidates()).containsExactly(19, 20);
            assertThat(bisect.probesOf(19))
                    .allMatch(probe -> probe.reading().values().isEmpty());
        }
    }

    @Test
    void patternThatNeverMatchesIsNamed() {
        for (String section : List.of(THRESHOLD, CALIBRATED)) {
            assertThat(Bisected.run(line, section, Truth.failing(n -> false)).message())
                    .contains("no number that matches the metric's pattern");
        }
    }

    @Test
    void thresholdItselfIsGoodInEitherDirection() {
        assertThat(Bisected.run(line, THRESHOLD, values(540, 539)).culprit()).isEqualTo(20);
        String lower = "good: c0, metric: {pattern: x, threshold: 540, better: lower}";
        assertThat(Bisected.run(line, lower, values(540, 541)).culprit()).isEqualTo(20);
    }

    @Test
    void endNearTheThresholdGetsAWarning() {
        assertThat(Bisected.run(line, THRESHOLD, values(542.1, 425.99)).json().get("warnings"))
                .singleElement()
                .asString()
                .contains("The good end measured 542.1, within the noise");
        assertThat(Bisected.run(line, THRESHOLD, values(600, 426)).json().get("warnings"))
                .isEmpty();
    }

    @Test
    void slowBoardUnderAThresholdGetsNoCommitBlamed() {
        for (int slow = 0; slow < 8; slow++) {
            String id = "board" + slow;
            Truth truth = Truth.of((n, board) ->
                    Truth.measured((n >= 60 ? 400 : 550) * (board.id().equals(id) ? 0.96 : 1)));
            assertThat(Bisected.run(line, THRESHOLD, truth).culprit()).isIn(-1, 60);
        }
    }

    @Test
    void rangeOfThousandsOfCommitsIsSearched() {
        FakeRepository large = FakeRepository.linear(3000);
        assertThat(Bisected.run(large, CALIBRATED, Truth.noisy(n -> n >= 777, -0.07, 0.02, random))
                        .culprit())
                .isEqualTo(777);
    }

    @Test
    void hostThatCannotRunTheEndsDoesNotEndACalibration() {
        var fleet = new SimulatedFleet(line, Truth.noisy(n -> n >= 20, -0.1, 0.01, random), 2, 4);
        Planner planner = new BisectKind().planner(line.plan(CALIBRATED), 0);
        Result fault = Result.without(Outcome.UNTESTABLE, "no hugepages (tried on host1)", Instant.EPOCH);
        var wanted = new ArrayList<Unit>();
        planner.wanted(fleet).forEachRemaining(wanted::add);
        wanted.removeIf(unit -> unit.needs().boards().stream().noneMatch(id -> id.matches("board[4-7]")));
        assertThat(wanted).hasSize(8);
        wanted.forEach(unit -> planner.observe(new Observation(unit.key(), "job.1", null, fault, null)));

        assertThat(fleet.run(planner).message()).contains("The first bad commit is " + line.shortId(20));
        assertThat(fleet.observations()).noneMatch(it -> it.key().matches(".*\\.\\d+\\.board[4-7]"));
    }

    @Test
    void endThatDoesNotBuildEndsACalibration() {
        assertThat(Bisected.run(line, CALIBRATED, values(500, 400).withBroken(n -> n == 0))
                        .message())
                .contains("The good end", "could not be tested");
    }
}
