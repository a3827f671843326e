package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlainBisectTest {
    private final FakeRepository line = FakeRepository.linear(99);

    private Bisected bisect(String options, Truth truth) {
        return Bisected.run(line, "good: c0" + options, truth);
    }

    @Test
    void findsACulpritAnywhereAndTestsItAndItsParentOnTwoBoards() {
        for (int culprit : new int[] {1, 2, 37, 98, 99}) {
            Bisected bisect = bisect("", Truth.failing(commit -> commit >= culprit));
            assertThat(bisect.culprit()).isEqualTo(culprit);
            assertThat(bisect.conclusion().standing().exitCode()).isZero();
            for (int commit : new int[] {culprit - 1, culprit}) {
                assertThat(bisect.probesOf(commit).stream()
                                .map(probe -> probe.reading().board())
                                .distinct())
                        .hasSizeGreaterThanOrEqualTo(2);
            }
        }
    }

    @Test
    void firstProbesAreTheEndsAndEvenCutsAndStaySteady() {
        var fleet = new SimulatedFleet(line, Truth.failing(commit -> false), 2, 4);
        Planner planner = new BisectKind().planner(line.plan("good: c0"), 0);
        var first = new ArrayList<Unit>();
        planner.wanted(fleet).forEachRemaining(first::add);
        assertThat(first.stream()
                        .map(unit -> line.number(unit.tree().source().checkout().commit())))
                .startsWith(99, 0)
                .containsExactlyInAnyOrder(0, 14, 28, 42, 56, 70, 84, 99);
        assertThat(planner.wanted(fleet)).toIterable().isEqualTo(first);
    }

    @Test
    void resultWithdrawsTheProbesThatItMakesPointless() {
        var fleet = new SimulatedFleet(line, Truth.failing(commit -> false), 2, 4);
        Planner planner = new BisectKind().planner(line.plan("good: c0"), 0);
        planner.wanted(fleet);
        Result failed = Fixtures.completed(List.of(Fixtures.run(Verdict.ERROR)), Timings.none(Instant.EPOCH));
        planner.observe(
                new Observation(line.id(42) + ".1", "job.1", fleet.boards().get(0), failed, null));
        assertThat(planner.stillWants(line.id(56) + ".1")).isFalse();
        assertThat(planner.stillWants(line.id(28) + ".1")).isTrue();
        assertThat(planner.wanted(fleet))
                .toIterable()
                .hasSize(8)
                .extracting(unit -> line.number(unit.tree().source().checkout().commit()))
                .contains(0, 14, 28, 99)
                .allMatch(commit -> commit < 42 || commit == 99);
        assertThat(planner.progress().stage()).startsWith("42 of 99 commits left");
    }

    @Test
    void stepsAroundABlockOfBrokenBuilds() {
        Bisected bisect = bisect("", Truth.failing(commit -> commit >= 85).withBroken(n -> n > 15 && n < 80));
        assertThat(bisect.culprit()).isEqualTo(85);
        assertThat(bisect.fleet().builds()).isLessThan(30);
    }

    @Test
    void findsTheOnlyTwoCommitsThatBuildBetweenTwoBlocks() {
        Truth truth = Truth.failing(commit -> commit >= 30).withBroken(n -> n > 4 && n < 70 && n != 29 && n != 30);
        assertThat(bisect("", truth).culprit()).isEqualTo(30);
    }

    @Test
    void hiddenCulpritGivesTheExactSetAfterTryingAllOfIt() {
        Bisected bisect = bisect("", Truth.failing(commit -> commit >= 30).withBroken(n -> n >= 28 && n < 32));
        assertThat(bisect.outcome()).isEqualTo("ambiguous");
        assertThat(bisect.culprit()).isEqualTo(-1);
        assertThat(bisect.conclusion().standing().exitCode()).isEqualTo(1);
        assertThat(bisect.candidates())
                .containsExactly(28, 29, 30, 31, 32)
                .allMatch(n -> !bisect.probesOf(n).isEmpty());
    }

    @Test
    void skipListIsNeverTested() {
        Bisected bisect = bisect(", skip: [c27..c30, " + line.shortId(31) + ", c0, c99]", Truth.failing(n -> n >= 30));
        assertThat(bisect.candidates()).containsExactly(28, 29, 30, 31, 32);
        assertThat(IntStream.range(28, 32)).allMatch(n -> bisect.probesOf(n).isEmpty());
    }

    @Test
    void exit125IsUntestable() {
        Truth truth =
                Truth.of((n, board) -> Fixtures.run(n == 29 ? Verdict.SKIP : n > 29 ? Verdict.MISMATCH : Verdict.PASS));
        assertThat(bisect("", truth).candidates()).containsExactly(29, 30);
    }

    @Test
    void policiesSayWhatAHangAndAFailedBuildMean() {
        Truth hangs =
                Truth.of((n, board) -> Fixtures.run(n > 41 ? Verdict.ERROR : n >= 40 ? Verdict.HANG : Verdict.PASS));
        assertThat(bisect("", hangs).culprit()).isEqualTo(40);
        assertThat(bisect(", on_hang: untestable", hangs).candidates()).containsExactly(40, 41, 42);
        Truth breaks = Truth.failing(n -> false).withBroken(n -> n >= 60);
        assertThat(bisect(", on_build_failure: bad", breaks).culprit()).isEqualTo(60);
    }

    @Test
    void endsThatAreNotWhatTheJobSaysEachGetTheirMessage() {
        Bisected passes = bisect("", Truth.failing(n -> false));
        assertThat(passes.outcome()).isEqualTo("no-culprit");
        assertThat(passes.message()).contains("The bad end", "tested good twice", "behave alike");
        Bisected fails = bisect("", Truth.failing(n -> true));
        assertThat(fails.outcome()).isEqualTo("no-culprit");
        assertThat(fails.message()).contains("The good end", "tested bad twice", "behave alike");
        Bisected reversed = bisect("", Truth.failing(n -> n < 50));
        assertThat(reversed.outcome()).isEqualTo("inconclusive");
        assertThat(reversed.message()).contains("the other way round");
        assertThat(List.of(passes, fails, reversed))
                .allMatch(it -> it.candidates().isEmpty());
    }

    @Test
    void buildThatNeverWorksEndsTheJobEarlyWithItsError() {
        Bisected bisect = bisect("", Truth.failing(n -> false).withBroken(n -> true));
        assertThat(bisect.outcome()).isEqualTo("inconclusive");
        assertThat(bisect.message()).contains("could not be tested", "no member named scatter");
        assertThat(bisect.fleet().builds()).isLessThan(12);
    }

    @Test
    void untestableEndIsNeverTakenOnTrust() {
        assertThat(bisect("", Truth.failing(n -> true).withBroken(n -> n == 0)).outcome())
                .isEqualTo("inconclusive");
        assertThat(bisect("", Truth.failing(n -> false).withBroken(n -> n == 99))
                        .outcome())
                .isEqualTo("inconclusive");
        Bisected between = bisect("", Truth.failing(n -> n >= 50).withBroken(n -> n == 0));
        assertThat(between.culprit()).isEqualTo(50);
        assertThat(between.report("md")).contains("The good end could not be tested");
    }

    @Test
    void flakeThatMisleadsTheSearchIsCaughtByTheSecondTest() {
        var innerRuns = new AtomicInteger();
        Truth truth = Truth.failing(n -> n == 99 || (n > 0 && innerRuns.getAndIncrement() == 0));
        Bisected bisect = Bisected.run(line, line.plan("good: c0"), new SimulatedFleet(line, truth, 1, 1));
        assertThat(bisect.outcome()).isEqualTo("inconclusive");
        assertThat(bisect.message()).contains("was both bad", "looks flaky", "flaky: true");
        assertThat(bisect.report("log")).doesNotContain("git bisect bad");
    }

    @Test
    void faultyBoardGetsNoCommitBlamed() {
        Truth truth = Truth.of((n, board) ->
                Fixtures.run(n == 99 || (n > 0 && board.id().equals("board0")) ? Verdict.ERROR : Verdict.PASS));
        assertThat(bisect("", truth).culprit()).isIn(-1, 99);
    }

    @Test
    void goodEndOnAnotherBranchStartsFromTheMergeBase() {
        var forked = FakeRepository.of(new int[][] {{}, {0}, {1}, {1}, {3}, {4}});
        Bisected found = Bisected.run(forked, "good: c2", Truth.failing(n -> n >= 3));
        assertThat(found.culprit()).isEqualTo(3);
        assertThat(found.report("md")).contains("is not an ancestor of the bad end", forked.shortId(1));

        Bisected badBase = Bisected.run(forked, "good: c2", Truth.failing(n -> n != 2));
        assertThat(badBase.outcome()).isEqualTo("no-culprit");
        assertThat(badBase.message()).contains("The merge base " + forked.shortId(1) + " is bad already");
    }

    @Test
    void firstParentBlamesTheMerge() {
        var merged = FakeRepository.of(new int[][] {{}, {0}, {0}, {2}, {1, 3}, {4}});
        Truth truth = Truth.failing(n -> merged.descends(n, 2));
        assertThat(Bisected.run(merged, "good: c0", truth).culprit()).isEqualTo(2);
        assertThat(Bisected.run(merged, "good: c0, first_parent: true", truth).culprit())
                .isEqualTo(4);
    }

    @Test
    void faultPickedOntoTwoBranchesGivesOneOfThem() {
        var merged = FakeRepository.of(new int[][] {{}, {0}, {1}, {0}, {3}, {2, 4}});
        assertThat(Bisected.run(merged, "good: c0", Truth.failing(n -> n == 2 || n >= 4))
                        .culprit())
                .isIn(2, 4);
    }

    @Test
    void oneBoardBisectsThousandsOfCommitsByHalves() {
        FakeRepository large = FakeRepository.linear(4096);
        var fleet = new SimulatedFleet(large, Truth.failing(n -> n >= 1234), 1, 1);
        assertThat(Bisected.run(large, large.plan("good: c0"), fleet).culprit()).isEqualTo(1234);
        assertThat(fleet.builds())
                .as("the ends, the halves, and two clean builds")
                .isEqualTo(2 + 12 + 2);
    }

    @Test
    void restartedPlannerKnowsTheSameAndGoesOn() {
        for (String options : List.of("", ", flaky: true")) {
            BisectPlan plan = line.plan("good: c0" + options);
            var fleet = new SimulatedFleet(line, Truth.failing(n -> n >= 61), 2, 4);
            Planner before = new BisectKind().planner(plan, 0);
            while (fleet.observations().size() < 9 || fleet.underWay().isEmpty()) {
                fleet.step(before);
            }
            Planner after = new BisectKind().planner(plan, 0);
            fleet.observations().forEach(after::observe);
            assertThat(Bisected.report(after, "json")).isEqualTo(Bisected.report(before, "json"));
            assertThat(fleet.run(after).message()).contains(line.shortId(61));
            assertThat(fleet.observations()).extracting(Observation::key).doesNotHaveDuplicates();
        }
    }

    @Test
    void hostThatFailsEveryCommitGetsNoCommitBlamed() {
        for (int boardsEach : new int[] {1, 2}) {
            for (int faulty = 0; faulty < 8 / boardsEach; faulty++) {
                String host = "host" + faulty;
                Truth truth = Truth.of((n, board) ->
                        Fixtures.run(n >= 90 || board.host().equals(host) ? Verdict.ERROR : Verdict.PASS));
                var fleet = new SimulatedFleet(line, truth, 8 / boardsEach, boardsEach);
                assertThat(Bisected.run(line, line.plan("good: c0"), fleet).culprit())
                        .isIn(-1, 90);
            }
        }
    }

    @Test
    void faultOfOneBoardTypeIsNotComparedAcrossTypes() {
        for (int first = 3; first < 99; first += 4) {
            int culprit = first;
            Truth truth = Truth.of((n, board) ->
                    Fixtures.run(n >= culprit && board.type().equals("n150") ? Verdict.ERROR : Verdict.PASS));
            var fleet = new SimulatedFleet(line, truth, 2, 2);
            fleet.retype("host1", "p150a");
            assertThat(Bisected.run(line, line.plan("good: c0"), fleet).culprit())
                    .isIn(-1, culprit);
        }
    }

    @Test
    void confirmationGoesOnWhenTheCulpritsBoardLeaves() {
        var pair = FakeRepository.linear(1);
        var fleet = new SimulatedFleet(pair, Truth.failing(n -> n == 1), 3, 1);
        Planner planner = new BisectKind().planner(pair.plan("good: c0"), 0);
        while (fleet.observations().stream()
                        .filter(it -> it.key().startsWith(pair.id(1)))
                        .count()
                < 2) {
            fleet.step(planner);
        }
        assertThat(planner.conclusion(fleet))
                .as("the culprit's host has passed nothing")
                .isEmpty();
        fleet.remove(fleet.boards().get(0));
        assertThat(fleet.run(planner).outcome()).isEqualTo("found");
    }

    @Test
    void goodCommitOnAnOlderBranchDoesNotVouchForAnUntestableGoodEnd() {
        var merged = FakeRepository.of(new int[][] {{}, {0}, {1}, {0}, {2, 3}});
        Truth truth = Truth.failing(n -> merged.descends(n, 1)).withBroken(n -> n == 1);
        var fleet = new SimulatedFleet(merged, truth, 1, 8);
        assertThat(Bisected.run(merged, merged.plan("good: c1"), fleet).outcome())
                .isEqualTo("inconclusive");
    }

    @Test
    void culpritThatWasNotSeenTwiceIsNotTakenOnTrust() {
        var runs = new AtomicInteger();
        Truth once = Truth.of((n, board) -> Fixtures.run(
                n < 40 ? Verdict.PASS : n == 40 && runs.getAndIncrement() > 0 ? Verdict.SKIP : Verdict.ERROR));
        assertThat(bisect("", once).outcome())
                .as("its clean build gives no verdict")
                .isEqualTo("ambiguous");
        assertThat(bisect(", on_build_failure: bad", Truth.failing(n -> false).withBroken(n -> n >= 60))
                        .report("md"))
                .contains("it does not build or import");
    }

    @Test
    void endsThatSeemAlikeOnAMixedFleetGetAWarning() {
        var fleet = new SimulatedFleet(line, Truth.failing(n -> false), 3, 2);
        fleet.retype("host0", "p150a");
        fleet.retype("host1", "n300");
        assertThat(Bisected.run(line, line.plan("good: c0"), fleet).report("md"))
                .contains("The bad end never ran on a board of type n150");
    }

    @Test
    void hostsThatPassedInTheSearchConfirmWithOneCleanBuildOfEachCommit() {
        for (int culprit = 70; culprit <= 90; culprit++) {
            int first = culprit;
            var fleet = new SimulatedFleet(line, Truth.failing(n -> n >= first), 2, 4);
            assertThat(Bisected.run(line, line.plan("good: c0"), fleet).culprit())
                    .isEqualTo(culprit);
            assertThat(fleet.cleanBuilds()).as("culprit %d", culprit).isLessThanOrEqualTo(2);
        }
    }
}
