package dev.ttfleet.coordinator.engine;

import static dev.ttfleet.coordinator.engine.ListKind.unit;
import static dev.ttfleet.coordinator.engine.ListKind.units;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.schedule.Host;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultsTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void aRestartKeepsResultsAndOpenAttempts() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        String job = rig.submit(units(4));
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        rig.restartCoordinator();
        assertThat(rig.report(job)).isEqualTo("u0:completed");
        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.attempts(job)).extracting(AttemptView::unit).containsExactly("u0", "u1", "u2", "u3");
    }

    @Test
    void aResultIsNotAcknowledgedBeforeItsCommit() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        String job = rig.submit(units(1));
        a.finishRunning(Outcome.COMPLETED);
        rig.core.sync(a.request(), a::accept, rig.now);
        assertThat(a.outbox).hasSize(1);
        rig.restartCoordinator();
        rig.exchange();
        assertThat(a.outbox).isEmpty();
        assertThat(rig.report(job)).isEqualTo("u0:completed");
    }

    @Test
    void aSilentHostsUnitRunsElsewhereAndOnlyTheFirstResultCounts() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        ScriptedAgent b = rig.agent("b", 1).having("c");
        String job = rig.submit(
                List.of(unit("x", "c", Fixtures.ANY_BOARD), unit("later", "c", Fixtures.ANY_BOARD.on("absent"))));
        a.connected = false;
        rig.pass(Host.LEASE);
        assertThat(b.holding()).containsExactly("x");

        a.finishRunning(Outcome.COMPLETED);
        a.connected = true;
        rig.exchange();
        assertThat(b.stopping()).containsOnlyKeys("x");
        b.finishRunning(Outcome.INVALID);
        rig.exchange();
        assertThat(rig.report(job)).isEqualTo("x:completed");
        assertThat(rig.attempts(job))
                .extracting(it -> it.host() + " " + it.counted())
                .containsExactly("a true", "b false");
    }

    @Test
    void aHostThatComesBackKeepsItsBuild() {
        ScriptedAgent a = rig.agent("a", 1);
        String job = rig.submit(units(1));
        a.connected = false;
        rig.pass(Duration.ofMinutes(3));
        a.connected = true;
        rig.exchange();
        assertThat(a.holding()).containsExactly("build c");
        assertThat(a.stopping()).isEmpty();
        assertThat(rig.attempts(job))
                .singleElement()
                .extracting(AttemptView::outcome)
                .isNull();
    }

    @Test
    void aUnitThatKillsAgentAfterAgentIsGivenUpAndTakesNoOtherWithIt() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        String job =
                rig.submit(List.of(unit("killer", "c", Fixtures.ANY_BOARD), unit("innocent", "c", Fixtures.ANY_BOARD)));
        for (int i = 0; i < 3; i++) {
            assertThat(a.holding()).contains("killer");
            a.restart();
            rig.exchange();
            rig.restartCoordinator();
        }
        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.report(job)).isEqualTo("killer:untestable innocent:completed");
    }

    @Test
    void unitsThatWereLostTogetherRunApartEvenIfTheirJobsDiffer() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        rig.submit(List.of(unit("x", "c", Fixtures.ANY_BOARD)));
        rig.submit(List.of(unit("y", "c", Fixtures.ANY_BOARD)));
        assertThat(a.holding()).containsExactly("x", "y");

        a.restart();
        rig.exchange();
        assertThat(a.holding()).hasSize(1);
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(a.holding()).hasSize(1);
    }

    @Test
    void aBuildGetsOneMoreTryThanAUnitAndEachDeathCountsOnce() {
        ScriptedAgent a = rig.agent("a", 1);
        String job = rig.submit(units(1));
        for (int i = 0; i < 4; i++) {
            assertThat(a.holding()).containsExactly("build c");
            a.connected = false;
            rig.pass(Host.LEASE);
            a.finishRunning(Outcome.LOST);
            a.restart();
            a.connected = true;
            rig.exchange();
        }
        assertThat(rig.report(job)).isEqualTo("u0:untestable");
    }

    @Test
    void aLongBuildOutlastsAnyNumberOfPartitions() {
        ScriptedAgent a = rig.agent("a", 1);
        String job = rig.submit(units(1));
        for (int i = 0; i < 6; i++) {
            a.connected = false;
            rig.pass(Host.LEASE);
            a.connected = true;
            rig.exchange();
        }
        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.report(job)).isEqualTo("u0:completed");
    }

    @Test
    void aBrokenHostDoesNotEatTheQueue() {
        ScriptedAgent broken = rig.agent("a", 1).having("c");
        rig.agent("b", 1).having("c");
        String job = rig.submit(units(50));
        rig.runToEnd(job, agent -> agent.equals(broken) ? Outcome.HOST_FAULT : Outcome.COMPLETED);
        assertThat(rig.report(job).split(" ", -1)).hasSize(50).allMatch(it -> it.endsWith(":completed"));
        assertThat(rig.attempts(job)).filteredOn(it -> it.host().equals("a")).hasSize(4);
    }

    @Test
    void aUnitThatNoHostCanRunIsUntestableAfterEachWasTried() {
        rig.agent("a", 2).having("c");
        rig.agent("b", 2).having("c");
        String job = rig.submit(units(1));
        rig.runToEnd(job, agent -> Outcome.HOST_FAULT);
        assertThat(rig.report(job)).isEqualTo("u0:untestable");
        assertThat(rig.attempts(job)).extracting(AttemptView::host).containsExactly("a", "b");
    }

    @Test
    void aBoardsFaultMovesTheUnitToAnotherBoard() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        String job = rig.submit(units(1));
        a.finishRunning(Outcome.BOARD_FAULT);
        rig.exchange();
        assertThat(rig.attempts(job)).extracting(AttemptView::boards).containsExactly(List.of("a0"), List.of("a1"));
    }

    @Test
    void aBuildThatFailsEverywhereIsTheCommitsFault() {
        rig.agent("a", 1);
        String job = rig.submit(units(2));
        rig.runToEnd(job, agent -> Outcome.BUILD_FAILED);
        assertThat(rig.report(job)).isEqualTo("u0:build-failed u1:build-failed");
        assertThat(rig.attempts(job)).hasSize(1);
    }

    @Test
    void aBuildThatFailsOnOneHostOnlyRulesOutThatHost() {
        ScriptedAgent a = rig.agent("a", 1);
        rig.agent("b", 1);
        String job =
                rig.submit(List.of(unit("x", "c", Fixtures.ANY_BOARD.on("a0")), unit("y", "c", Fixtures.ANY_BOARD)));
        a.finishRunning(Outcome.BUILD_FAILED);
        rig.exchange();
        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.report(job)).isEqualTo("x:untestable y:completed");
    }

    @Test
    void aSecondAgentCannotTakeANameThatIsInUse() {
        ScriptedAgent first = rig.agent("a", 1);
        rig.exchange();
        ScriptedAgent second = rig.agent("a", 1);
        second.identity = "another";
        rig.exchange();
        assertThat(second.refusal).contains("another agent is using the name a");
        first.connected = false;
        rig.pass(Host.LEASE);
        assertThat(second.refusal).isNull();
    }

    @Test
    void aPlannerThatThrowsFailsOnlyItsOwnJob() {
        rig.agent("a", 2).having("c");
        String bad = rig.submit(List.of(unit(ListKind.EXPLOSIVE, "c", Fixtures.ANY_BOARD)));
        String good = rig.submit(units(3));
        rig.runToEnd(good, agent -> Outcome.COMPLETED);
        assertThat(rig.status(bad).state()).isEqualTo(JobState.FAILED);
        assertThat(rig.status(good).state()).isEqualTo(JobState.FINISHED);
    }

    @Test
    void aDamagedJobDoesNotStopTheOthersFromLoading() {
        rig.agent("a", 2).having("c");
        String damaged = rig.submit(units(3));
        String whole = rig.submit(units(3));
        rig.database.update("UPDATE orders SET body = '{' WHERE job = 1");
        rig.database.update("UPDATE jobs SET progress = 'x' WHERE number = 1");
        rig.database.update("UPDATE assignments SET body = 'x' WHERE job = 1");
        rig.restartCoordinator();
        rig.runToEnd(whole, agent -> Outcome.COMPLETED);
        assertThat(rig.core.jobs().newest(9, rig.now))
                .extracting(JobStatus::state)
                .containsExactly(JobState.FINISHED, JobState.FAILED);
        assertThat(rig.status(damaged).message()).contains("damaged");
    }

    @Test
    void aBuildsFaultsAddUpAcrossRestarts() {
        ScriptedAgent agent = rig.agent("a", 1);
        String job = rig.submit(ListKind.units(1));
        agent.finish("build c", Outcome.HOST_FAULT);
        rig.exchange();
        rig.restartCoordinator();
        rig.exchange();
        agent.finish("build c", Outcome.HOST_FAULT);
        rig.exchange();

        assertThat(rig.report(job)).isEqualTo("u0:untestable");
    }

    @Test
    void aHostWhoseBuildFailedIsNotAskedAgainAfterARestart() {
        ScriptedAgent sound = rig.agent("a", 1);
        ScriptedAgent broken = rig.agent("b", 1);
        rig.submit(ListKind.units(9));
        sound.finish("build c", Outcome.COMPLETED);
        broken.finish("build c", Outcome.BUILD_FAILED);
        rig.exchange();
        rig.restartCoordinator();
        rig.exchange();

        assertThat(sound.holding()).containsExactly("u0", "u1");
        assertThat(broken.holding()).isEmpty();
    }
}
