package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final SweepPlan PLAN = Jobs.manual("counts: 0-40, " + Jobs.MATH_AND_READER);

    private static Verdict race(Rack.Shot shot) {
        return shot.fails(shot.at("math:start", 20, 22) ? 1 : 0);
    }

    @Test
    void aCleanSweepRunsEachPointOnceAndABaselineOnEveryBoard() {
        var rack = new Rack(PLAN, 4, 1, shot -> Verdict.PASS);
        rack.afterEachResult = () -> {
            if (rack.observations.size() == 30) {
                rack.boards.add(Rack.board("late", "wormhole"));
            }
        };
        assertThat(rack.finish().standing()).isEqualTo(Conclusion.Standing.CLEAN);
        assertThat(rack.runs).isEqualTo((80 + 5) * 10);
        assertThat(rack.json().get("baselines")).hasSize(5);
        assertThat(rack.report("md"))
                .contains(
                        "Nothing reproduced",
                        "26% or more",
                        "Not tried: coarse, pairs, cores",
                        "simulated",
                        "Not verified")
                .doesNotContain("pending");
    }

    @Test
    void aTestThatNeverGetsToItsCheckIsNoCleanSweep() {
        SweepPlan plan = Jobs.manual("counts: 0-3, " + Jobs.MATH);
        var broken = new Rack(plan, 2, 1, shot -> Verdict.ERROR);
        assertThat(broken.finish().standing()).isEqualTo(Conclusion.Standing.INVALID);
        assertThat(broken.report("md")).contains("every run ended in an error");
        assertThat(new Rack(plan, 2, 1, shot -> Verdict.MISMATCH).finish().outcome())
                .isEqualTo("nothing-reproduced");
    }

    @Test
    void aThinPassComesFirstAndThenEachActorInTurn() {
        var rack = new Rack(Jobs.manual("counts: 0-16, " + Jobs.MATH_AND_READER), 1, 1, shot -> Verdict.PASS);
        rack.finish();
        assertThat(rack.observations)
                .extracting(it -> it.key().replace("/wormhole", ""))
                .startsWith(
                        "baseline/0/b0",
                        "math:start:16",
                        "reader:start:16",
                        "math:start:8",
                        "reader:start:8",
                        "math:start:4",
                        "reader:start:4",
                        "math:start:12",
                        "reader:start:12",
                        "math:start:2")
                .containsSequence("reader:start:14", "math:start:1", "math:start:3")
                .containsSequence("math:start:15", "reader:start:1")
                .endsWith("reader:start:15");
    }

    @Test
    void countsAboveMaxHangsAreSkipped() {
        for (int seed = 0; seed < 20; seed++) {
            var rack = new Rack(
                    Jobs.manual("counts: 0-40, max_hangs: 3, " + Jobs.MATH),
                    7,
                    seed,
                    shot -> shot.fails(shot.at("math:start", 6, 40) ? 1 : 0, Verdict.HANG));
            rack.finish();
            assertThat(rack.points("status", "skipped"))
                    .hasSizeGreaterThan(20)
                    .allMatch(it -> it.get("count").asInt() > 8
                            && it.get("reason").asText().equals("max_hangs"));
            assertThat(rack.findings()).singleElement().asString().startsWith("math:start hang 6-");
        }
    }

    @Test
    void aHitIsConfirmedElsewhereWhenItsBoardDropsOut() {
        for (int seed = 0; seed < 20; seed++) {
            var rack = new Rack(PLAN, 5, seed, PlannerTest::race);
            rack.afterEachResult = () -> {
                Observation last = rack.observations.get(rack.observations.size() - 1);
                if (last.key().matches("math:start:2[012]/wormhole")) {
                    rack.boards.remove(last.board());
                }
            };
            rack.finish();
            assertThat(rack.findings()).containsExactly("math:start mismatch 20-22");
        }
    }

    @Test
    void aBoardWhereTheTestIsSkippedLosesItsPoints() {
        var rack = new Rack(PLAN, 3, 1, shot -> shot.board().id().equals("b2") ? Verdict.SKIP : Verdict.PASS);
        rack.finish();
        assertThat(rack.points("status", "done")).hasSize(80);
    }

    @Test
    void theSameResultsAloneGiveTheSameState() {
        SweepPlan plan = Jobs.manual("counts: 0-12, escalate: [coarse, pairs], max_pairs: 40, " + Jobs.MATH_AND_READER);
        for (int seed = 0; seed < 10; seed++) {
            var rack =
                    new Rack(plan, 4, seed, shot -> shot.fails(shot.subject().contains("+math:start:3") ? 0.6 : 0.1));
            rack.finish();
            Planner again = new SweepKind().planner(plan, seed);
            rack.observations.forEach(again::observe);
            assertThat(rack.report(again, "json")).isEqualTo(rack.report("json"));
            assertThat(again.conclusion(rack)).isPresent();
        }
    }

    @Test
    void aFailedBuildFailsTheJobWithItsCause() {
        var rack = new Rack(PLAN, 1, 1, PlannerTest::race);
        String key = rack.planner.wanted(rack).next().key();
        rack.planner.observe(new Observation(
                key, "build", null, Result.without(Outcome.BUILD_FAILED, "op.cpp:12: error", Instant.EPOCH), null));
        assertThat(rack.finish())
                .isEqualTo(new Conclusion("invalid", Conclusion.Standing.FAILED, "The build failed: op.cpp:12: error"));
    }

    @Test
    void theReportExistsFromTheStartAndPutsFindingsFirst() {
        var rack = new Rack(PLAN, 3, 1, shot -> shot.at("reader:start", 33, 33) ? Verdict.HANG : race(shot));
        assertThat(rack.report("md")).contains("math pending, reader pending");
        assertThat(rack.json().get("outcome").isNull()).isTrue();
        assertThat(rack.points("status", "pending")).hasSize(80);
        rack.finish();

        assertThat(rack.report("md"))
                .containsSubsequence(
                        "simulated",
                        "## Findings",
                        "20-22",
                        "ttfleet minimize 7 math:start:21",
                        "math: done",
                        "...FFF...",
                        "reader: done",
                        "..H..",
                        "18.5.0");
        assertThat(rack.report("csv").lines())
                .hasSize(81)
                .anyMatch(it -> it.startsWith("math:start:21,math,start,21,done,10,10,0,0,0,b"));
        assertThat(rack.planner.progress().findings())
                .hasSize(2)
                .anyMatch(it -> it.startsWith("math at start: mismatch at counts 20-22 (20/20 runs"));
    }

    @Test
    void stopEndsAtTheFirstFinding() {
        var rack = new Rack(
                Jobs.manual("stop: first-finding, " + Jobs.MATH),
                1,
                1,
                shot -> shot.fails(shot.at("math:after_wait", 76, 100) ? 1 : 0));
        assertThat(rack.finish().outcome()).isEqualTo("reproduced");
        assertThat(rack.observations).hasSizeLessThan(8);
        assertThat(rack.points("status", "pending")).isEmpty();
    }

    @Test
    void boardsHavePointsToHoldWhileTheirBaselinesRun() {
        var rack = new Rack(PLAN, 2, 1, shot -> Verdict.PASS);
        Iterator<Unit> wanted = rack.planner.wanted(rack);
        assertThat(Stream.generate(wanted::next).limit(4).map(Unit::key))
                .containsExactly(
                        "baseline/wormhole/0/b0",
                        "baseline/wormhole/0/b1",
                        "math:start:40/wormhole",
                        "reader:start:40/wormhole");
    }

    /** The counts of math's start in the order in which they ran, on one board, where 18 to 20 fail in some runs. */
    private static List<String> countsRun(SweepPlan plan, double rate) {
        var rack = new Rack(plan, 1, 1, shot -> shot.fails(shot.at("math:start", 18, 20) ? rate : 0));
        rack.finish();
        assertThat(rack.findings()).containsExactly("math:start mismatch 18-20");
        return rack.observations.stream()
                .map(it -> it.key().substring(0, it.key().indexOf('/')))
                .filter(it -> it.startsWith("math:start:"))
                .map(it -> it.substring("math:start:".length()))
                .toList();
    }

    @Test
    void theFirstHitIsConfirmedAtOnceAndTheOthersWhenEveryCountHasRun() {
        SweepPlan plan = Jobs.manual("counts: 0-20, " + Jobs.MATH);
        assertThat(countsRun(plan, 0.4)).startsWith("20", "20");
        List<String> counts = countsRun(plan, 1);
        assertThat(counts).startsWith("20", "20");
        assertThat(counts.subList(1, 21)).doesNotHaveDuplicates();
    }

    @Test
    void aSweepThatStoppedKeepsItsFindingWhenItIsEscalated() {
        var rack = new Rack(
                Jobs.manual("counts: 0-8, stop: first-finding, " + Jobs.MATH),
                1,
                1,
                shot -> shot.fails(shot.at("math:start", 8, 8) ? 1 : 0));
        rack.finish();
        Rack wider = rack.followUp("escalate", "steps: [coarse]");
        wider.finish();
        assertThat(wider.findings()).containsExactly("math:start mismatch 8");
    }

    @Test
    void aSweepSaysWhichArchitectureItWaitsForAndGoesOnWhenItIsBack() {
        var rack = new Rack(PLAN, 1, 1, shot -> Verdict.PASS);
        Board blackhole = Rack.board("bh", "blackhole");
        rack.boards.add(blackhole);
        rack.afterEachResult = () -> {
            if (rack.observations.size() == 20) {
                rack.boards.remove(blackhole);
            }
        };
        assertThatThrownBy(rack::finish).hasMessageContaining("wants nothing");
        assertThat(rack.planner.awaited().orElseThrow()).startsWith("a blackhole board");
        assertThat(rack.planner.withoutAwaited("It ended."))
                .isEqualTo(Conclusion.incomplete("Nothing was confirmed so far. It ended."));
        rack.boards.add(blackhole);
        rack.finish();
        assertThat(rack.planner.awaited()).isEmpty();
        assertThat(rack.points("status", "done")).hasSize(160);
    }
}
