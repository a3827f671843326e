package dev.ttfleet.coordinator.engine;

import static dev.ttfleet.coordinator.engine.ListKind.unit;
import static dev.ttfleet.coordinator.engine.ListKind.units;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.ConflictException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SchedulingTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void eachHostBuildsOnceAndThenEachBoardRunsOneUnitAndHoldsTheNext() {
        ScriptedAgent a = rig.agent("a", 2);
        ScriptedAgent b = rig.agent("b", 1);
        String job = rig.submit(units(20));
        assertThat(a.holding()).containsExactly("build c");
        assertThat(b.holding()).containsExactly("build c");
        assertThat(rig.status(job).message()).isEqualTo("checking out and building on a, b");

        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(a.holding()).containsExactly("u0", "u1", "u2", "u3");
        assertThat(a.treesToKeep).containsExactly(ListKind.tree("c").key());

        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.status(job).exitCode()).isZero();
        assertThat(rig.attempts(job)).filteredOn(AttemptView::counted).hasSize(20);
        assertThat(a.treesToKeep).isEmpty();
    }

    @Test
    void aTreeWithOneUnitIsBuiltOnOneHost() {
        ScriptedAgent a = rig.agent("a", 2);
        ScriptedAgent b = rig.agent("b", 2);
        rig.submit(List.of(
                unit("x", "x", Fixtures.ANY_BOARD),
                unit("y", "y", Fixtures.ANY_BOARD),
                unit("z", "z", Fixtures.ANY_BOARD)));
        assertThat(a.holding()).containsExactly("build x");
        assertThat(b.holding()).containsExactly("build y");
    }

    @Test
    void aHeldUnitMovesToABoardThatFallsIdle() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        ScriptedAgent b = rig.agent("b", 1).having("c");
        rig.submit(units(3));
        assertThat(a.holding()).containsExactly("u0", "u2");

        b.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(a.stopping()).isEqualTo(Map.of("u2", Stop.Urgency.IF_WAITING));
        a.finish("u2", Outcome.RETURNED);
        rig.exchange();
        assertThat(b.holding()).containsExactly("u2");
    }

    @Test
    void aSmallJobIsNotStarvedByALargeOne() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        rig.submit(units(100));
        rig.submit(ListKind.order("colleague", BoardFilter.ANY, List.of(unit("small", "c", Fixtures.ANY_BOARD))));
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(a.holding()).containsExactly("u1", "small");
    }

    @Test
    void unitsForOneBusyBoardDoNotKeepTheOthersIdle() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        List<Unit> units = new ArrayList<>();
        IntStream.range(0, 200).forEach(i -> units.add(unit("p" + i, "c", Fixtures.ANY_BOARD.on("a0"))));
        units.add(unit("free", "c", Fixtures.ANY_BOARD));
        rig.submit(units);
        assertThat(a.holding()).containsExactly("p0", "free", "p1");
    }

    @Test
    void maxKeepsAJobToTheSameFewBoards() {
        rig.agent("a", 4).having("c");
        String job = rig.submit(ListKind.order("user", new BoardFilter(null, null, 2, Map.of(), 1), units(30)));
        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.attempts(job).stream().map(AttemptView::boards).distinct())
                .hasSize(2);
    }

    @Test
    void exclusiveUnitsRunOnePerHost() {
        ScriptedAgent a = rig.agent("a", 3).having("c");
        ScriptedAgent b = rig.agent("b", 3).having("c");
        var needs = new Needs(List.of(), List.of("llk"), false);
        rig.submit(List.of(unit("x", "c", needs), unit("y", "c", needs), unit("z", "c", needs)));
        assertThat(a.holding()).containsExactly("x");
        assertThat(b.holding()).containsExactly("y");
    }

    @Test
    void aQuietUnitAndABuildNeverShareAHost() {
        ScriptedAgent a = rig.agent("a", 2);
        var quiet = new Needs(List.of(), List.of(), true);
        rig.submit(List.of(unit("x", "x", quiet), unit("y", "y", quiet)));
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(a.holding()).containsExactly("x");
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(a.holding()).containsExactly("build y");
    }

    @Test
    void aJobThatCannotUseAnIdleBoardSaysWhatItsPlannerWaitsFor() {
        rig.kind.awaited = Optional.of("a blackhole board");
        ScriptedAgent agent = rig.agent("a", 1);
        String job = rig.submit(List.of(unit("x", "c", Fixtures.ANY_BOARD.on("absent"))));
        assertThat(rig.status(job).message())
                .isEqualTo("waiting for a blackhole board; after 6 hours of this it ends with the report so far");

        agent.health.put("a0", BoardStatus.Health.QUARANTINED);
        rig.exchange();
        assertThat(rig.status(job).message()).startsWith("waiting for a board: 1 quarantined; after 6 hours");
    }

    @Test
    void aJobSaysWhyItWaits() {
        String job = rig.submit(units(1));
        assertThat(rig.status(job).message()).contains("no agent has joined");

        rig.agent("a", 1).health.put("a0", BoardStatus.Health.QUARANTINED);
        String picky =
                rig.submit(ListKind.order("user", new BoardFilter("blackhole", null, null, Map.of(), 1), units(1)));
        assertThat(rig.status(job).message()).isEqualTo("waiting for a board: 1 quarantined");
        assertThat(rig.status(picky).message())
                .isEqualTo("waiting: no board matches arch blackhole; the fleet has 1 n150 (wormhole)");
        assertThat(rig.status(picky).state()).isEqualTo(JobState.QUEUED);
    }

    @Test
    void aDrainedBoardGetsNothingEvenAfterARestart() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        rig.exchange();
        assertThat(rig.core.operators().drain("A0", true).state()).isEqualTo(BoardView.State.DRAINED);
        rig.exchange();
        rig.restartCoordinator();
        rig.submit(units(5));
        assertThat(a.held.values()).extracting(Assignment::boards).containsOnly(List.of("a1"));
    }

    @Test
    void pauseRecallsWhatWaitsAndCancelKillsWhatRuns() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        ScriptedAgent b = rig.agent("b", 1);
        String job = rig.submit(units(9));
        rig.core.jobs().pause(job, rig.now);
        rig.exchange();
        assertThat(a.stopping()).isEqualTo(Map.of("u1", Stop.Urgency.IF_WAITING));
        assertThat(b.stopping()).containsOnlyKeys("build c");

        rig.core.jobs().cancel(job, rig.now);
        rig.exchange();
        assertThat(a.stopping()).containsEntry("u0", Stop.Urgency.NOW);
        JobStatus cancelled = rig.status(job);
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(rig.core.jobs().cancel(job, rig.now)).isEqualTo(cancelled);
        assertThat(rig.report(job)).isEmpty();
        assertThatThrownBy(() -> rig.core.jobs().resume(job, rig.now)).isInstanceOf(ConflictException.class);
    }

    @Test
    void aUnitThatNeedsTheWholeHostIsNotStarvedBySingleBoardUnits() {
        ScriptedAgent a = rig.agent("a", 3).having("c");
        rig.submit(units(100));
        rig.submit(ListKind.order(
                "user",
                new BoardFilter(null, null, null, Map.of(), BoardFilter.WHOLE_HOST),
                List.of(unit("mesh", "c", Fixtures.ANY_BOARD))));
        for (String unit : List.of("u0", "u1", "u2")) {
            a.finish(unit, Outcome.COMPLETED);
            rig.exchange();
        }
        assertThat(a.held.values())
                .filteredOn(it -> ScriptedAgent.label(it).equals("mesh"))
                .extracting(Assignment::boards)
                .containsExactly(List.of("a0", "a1", "a2"));
    }

    @Test
    void unitsThatTakeTwoBoardsShareAHostOrSayThatNoneHasEnough() {
        ScriptedAgent a = rig.agent("a", 5).having("c");
        rig.submit(ListKind.order("user", new BoardFilter(null, null, null, Map.of(), 2), units(2)));
        assertThat(a.held.values())
                .extracting(Assignment::boards)
                .containsExactly(List.of("a0", "a1"), List.of("a2", "a3"));
        String large = rig.submit(ListKind.order("user", new BoardFilter(null, null, null, Map.of(), 8), units(1)));
        assertThat(rig.status(large).message()).isEqualTo("waiting: no host has 8 boards that match");
    }

    @Test
    void unitsThatNeedNoBoardTakeCpuSeats() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        rig.submit(ListKind.order("user", new BoardFilter(null, null, null, Map.of(), BoardFilter.NO_BOARD), units(2)));
        assertThat(a.held.values())
                .extracting(Assignment::boards)
                .containsExactly(List.of("a/cpu0"), List.of("a/cpu1"));
        assertThat(rig.core.operators().boards()).extracting(BoardView::state).containsExactly(BoardView.State.IDLE);
    }

    @Test
    void aUnitThatIsRecalledOnItsWayToAHostDoesNotRunTwice() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        ScriptedAgent b = rig.agent("b", 1).having("c");
        rig.exchange();
        String job = rig.core
                .jobs()
                .submit(ListKind.order("user", BoardFilter.ANY, units(3)), rig.now)
                .id();
        SyncRequest crossing = a.request();
        rig.core.settle(rig.now);
        assertThat(a.holding()).containsExactly("u0", "u2");

        b.finishRunning(Outcome.COMPLETED);
        rig.core.sync(crossing, a::accept, rig.now);
        rig.core.sync(b.request(), b::accept, rig.now);
        rig.core.settle(rig.now);
        rig.core.settle(rig.now);
        assertThat(a.stopping()).containsOnlyKeys("u2");
        assertThat(rig.attempts(job)).filteredOn(it -> "u2".equals(it.unit())).hasSize(1);
    }

    @Test
    void aJobWhoseBoardNeverComesBackEndsAndAPauseDoesNotCount() {
        rig.kind.awaited = Optional.of("a blackhole board");
        rig.agent("a", 1);
        String job = rig.submit(List.of(unit("x", "c", Fixtures.ANY_BOARD.on("absent"))));
        rig.pass(Duration.ofMinutes(350));
        rig.core.jobs().pause(job, rig.now);
        rig.pass(Duration.ofMinutes(30));
        rig.core.jobs().resume(job, rig.now);
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.status(job).state().ended()).isFalse();
        rig.pass(Duration.ofMinutes(6));
        assertThat(rig.status(job).outcome()).isEqualTo("incomplete");
        assertThat(rig.status(job).message()).contains("6 hours for a blackhole board");
    }

    @Test
    void aJobSaysThatEvidenceIsMissing() {
        rig.agent("a", 1).having("c").lacking = "its host keeps the log";
        String job = rig.submit(ListKind.units(2));
        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.status(job).message())
                .isEqualTo("all ran (Evidence was missing from 2 results. Attempt 1 on a: its host keeps the log.)");
    }
}
