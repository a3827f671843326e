package dev.ttfleet.agent.host;

import static dev.ttfleet.agent.host.HostRig.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.BoardRecord.Cause;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.ResetGroups;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardOrder;
import dev.ttfleet.common.link.BoardStatus.Health;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** When boards are reset, quarantined and used again. */
class RecoveriesTest {
    private static final Duration BACKOFF = Duration.ofSeconds(10);
    private static final Duration RECHECK = Duration.ofMinutes(11);

    private HostRig rig = new HostRig(AgentConfig.Resets.DEFAULT, "a", "b");

    @Test
    void neighboursFinishTheirUnitsAndThenTheGroupIsResetTogether() {
        rig.start(unit("1", "b"), unit("2", "b"));
        rig.hang("3", "a");
        assertThat(rig.results()).containsExactly("3:COMPLETED", "2:RETURNED");
        assertThat(rig.health("b")).isEqualTo(Health.RECOVERING);
        assertThat(rig.recoveries).isEmpty();
        rig.complete("1");
        assertThat(rig.succeed().members())
                .extracting(it -> it.damage() == null ? "-" : it.damage().attempt())
                .containsExactly("3", "-");
        assertThat(List.of(rig.health("a"), rig.health("b"))).containsOnly(Health.READY);
    }

    @Test
    void listedGroupsLeaveOtherBoardsAtWork() {
        rig = new HostRig(
                HostRig.resets(new ResetGroups(false, List.of(List.of("a", "c"))), false, null), "a", "b", "c");
        rig.start(unit("1", "b"));
        rig.hang("2", "a");
        assertThat(rig.health("b")).isEqualTo(Health.READY);
        assertThat(rig.succeed().members()).extracting(it -> it.card().id()).containsExactly("a", "c");
    }

    @Test
    void resetWaitsUntilItsIntentIsOnDisk() {
        rig.start(unit("1", "a"));
        rig.fullDisk = true;
        rig.end("1", Outcome.COMPLETED, true, true, Map.of());
        rig.pass(BACKOFF);
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.status("a").reason()).contains("no space left");
        rig.fullDisk = false;
        rig.pass(BACKOFF);
        assertThat(rig.recoveries).hasSize(1);
    }

    @Test
    void resetThatTakesTheHostDownIsTriedThreeTimes() {
        rig = new HostRig(AgentConfig.Resets.DEFAULT, "a");
        rig.hang("1", "a");
        for (int boot = 0; boot < 3; boot++) {
            assertThat(rig.recoveries).hasSize(1);
            rig.restart();
            rig.pass(BACKOFF);
        }
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.status("a").reason()).contains("went down during the reset");
    }

    @Test
    void foreignHolderIsLeftAloneAndDefersItsGroup() {
        rig = new HostRig(AgentConfig.Resets.DEFAULT, "a", "b", "c");
        rig.see("b", true, null, Set.of(4242L), null);
        rig.start(unit("1", "b"));
        rig.hang("2", "a");
        rig.start(unit("3", "c"));
        assertThat(rig.started).containsExactly("2", "3");
        assertThat(rig.health("b")).isEqualTo(Health.OCCUPIED);
        assertThat(rig.health("a")).isEqualTo(Health.BLOCKED);
        assertThat(rig.status("a").reason()).contains("board b", "pid 4242");
        rig.complete("3");
        assertThat(rig.recoveries).isEmpty();
        rig.see("b", true, null, Set.of(), null);
        assertThat(rig.recoveries).hasSize(1);
    }

    @Test
    void holderFoundAtTheLastMomentIsNoFailure() {
        rig.hang("1", "a");
        for (int i = 0; i < 5; i++) {
            rig.recover(Recovery.Report.deferred(Map.of("b", Set.of(7L))));
            assertThat(rig.health("a")).isEqualTo(Health.BLOCKED);
            rig.pass(Duration.ofSeconds(1));
        }
        assertThat(rig.recoveries).hasSize(1);
    }

    @Test
    void surveyThatSawTheAgentsOwnTestDoesNotMakeItsBoardBusy() {
        rig.start(unit("1", "a"));
        rig.now = rig.now.plusSeconds(1);
        var stale = new Survey(
                rig.now,
                List.of(new Survey.Sighting(rig.boards.get("a").card(), true, null, Set.of(5L), null)),
                Map.of(),
                Map.of());
        rig.host.sighted(stale, rig.now);
        rig.now = rig.now.plusSeconds(1);
        rig.complete("1");
        rig.host.sighted(stale, rig.now);
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void boardThatAnotherAgentHasLockedIsNeitherUsedNorReset() {
        rig.see("b", true, null, Set.of(), "agent other has the lock");
        rig.start(unit("1", "b"));
        rig.hang("2", "a");
        assertThat(rig.started).containsExactly("2");
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.status("a").reason()).contains("agent other");
    }

    @Test
    void hangsAloneNeverQuarantine() {
        for (int i = 0; i < 20; i++) {
            rig.hang("u" + i, "a");
            rig.succeed();
        }
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    private void quarantine(Cause cause) {
        rig.hang("q", "a");
        for (int i = 0; i < 3; i++) {
            rig.fail("a", cause);
            rig.pass(BACKOFF);
        }
    }

    @Test
    void threeFailedRecoveriesQuarantineAcrossRestartsUntilAnOrderedOneVerifies() {
        quarantine(Cause.WEDGED);
        rig.restart();
        rig.pass(RECHECK);
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.status("a").reason()).isEqualTo("3 recoveries in a row failed: it is dead");
        assertThat(rig.health("b")).isEqualTo(Health.READY);
        BoardOrder order = rig.order("a");
        assertThat(rig.host.request().ordersTaken()).containsExactly(order.id());
        rig.fail("a", Cause.WEDGED);
        rig.restart();
        rig.accept(rig.reply(List.of(), List.of(), List.of(), List.of(order), List.of()));
        rig.pass(BACKOFF);
        assertThat(rig.health("a")).isEqualTo(Health.QUARANTINED);
        rig.order("a");
        rig.succeed();
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void neighboursResetDoesNotLiftAQuarantine() {
        quarantine(Cause.WEDGED);
        rig.hang("1", "b");
        assertThat(rig.succeed().members()).extracting(Recovery.Member::verify).containsExactly(false, true);
        assertThat(rig.health("a")).isEqualTo(Health.QUARANTINED);
    }

    @Test
    void laterHealthCheckLiftsAQuarantineWithoutAReset() {
        rig = new HostRig(HostRig.resets(ResetGroups.HOST, false, "./small-test"), "a", "b");
        quarantine(Cause.WEDGED);
        rig.pass(RECHECK);
        rig.fail("a", Cause.WEDGED);
        assertThat(rig.health("a")).isEqualTo(Health.QUARANTINED);
        assertThat(rig.recoveries).isEmpty();
        rig.pass(RECHECK);
        assertThat(rig.succeed().reset()).isFalse();
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void heartbeatThatReturnsEarnsOneMoreReset() {
        quarantine(Cause.SILENT);
        rig.pass(RECHECK);
        assertThat(rig.succeed().reset()).isFalse();
        assertThat(rig.succeed().reset()).isTrue();
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void boardThatIsWedgedAgainAfterEachResetStopsEatingTheQueue() {
        for (int i = 0; i < 4; i++) {
            rig.start(unit("u" + i, "a"));
            rig.end("u" + i, Outcome.BOARD_FAULT, true, false, Map.of());
            if (i < 3) {
                rig.succeed();
                rig.restart();
            }
        }
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.status("a").reason()).startsWith("it was wedged again after each of 3 resets");
    }

    private void findWedged(String attempt, Assignment.Suspect suspect) {
        rig.start(new Assignment.OfUnit(attempt, unit(attempt).unit(), List.of("a"), suspect));
        rig.end(attempt, Outcome.BOARD_FAULT, true, false, Map.of());
    }

    @Test
    void unitThatFoundAnotherBoardWedgedNeitherAccusesNorClearsThisOne() {
        for (int i = 0; i < 3; i++) {
            findWedged("fresh" + i, null);
            rig.succeed();
            findWedged("again" + i, Assignment.Suspect.UNIT);
            rig.succeed();
        }
        findWedged("last", null);
        assertThat(rig.health("a")).isEqualTo(Health.QUARANTINED);
    }

    @Test
    void jobThatFindsEveryBoardWedgedQuarantinesNoneHoweverOftenItIsSubmitted() {
        for (int job = 0; job < 6; job++) {
            findWedged(job + ".1", null);
            rig.succeed();
            findWedged(job + ".2", Assignment.Suspect.TEST);
            rig.succeed();
        }
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void sameTestOpeningAnotherBoardAgainAndAgainDoesNotQuarantineItsOwn() {
        var strayed = new AttemptEnd(Result.without(Outcome.BOARD_FAULT, "why", rig.now), true, false, true);
        for (int i = 0; i < 6; i++) {
            rig.start(unit("u" + i, "a"));
            rig.host.ran("u" + i, new BoardHealth(strayed, Map.of()), rig.now);
            rig.settle();
            rig.succeed();
        }
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void holderThatOutlivesEveryKillQuarantinesWithItsPidUntilItEnds() {
        rig.start(unit("1", "a"));
        rig.see("a", true, null, Set.of(999L), null);
        rig.end("1", Outcome.COMPLETED, true, true, Map.of("a", Set.of(999L)));
        rig.restart();
        assertThat(rig.health("a")).isEqualTo(Health.QUARANTINED);
        assertThat(rig.status("a").reason()).contains("pid 999");
        assertThat(rig.recoveries).isEmpty();
        rig.see("a", true, null, Set.of(), null);
        rig.succeed();
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void eachResetWaitsForItsOwnApprovalWhileNeighboursWork() {
        rig = new HostRig(HostRig.resets(ResetGroups.HOST, true, null), "a", "b");
        rig.hang("1", "a");
        assertThat(rig.status("a").reason()).endsWith("waits for approval: ttfleet boards reset a");
        assertThat(rig.health("b")).isEqualTo(Health.READY);
        rig.order("a");
        rig.fail("a", Cause.SILENT);
        rig.pass(BACKOFF);
        assertThat(rig.recoveries).isEmpty();
        rig.order("b");
        rig.succeed();
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }

    @Test
    void faultInSysfsResetsAnIdleBoard() {
        rig.see("a", true, "no heartbeat", Set.of(), null);
        assertThat(rig.succeed().members().get(0).damage().why()).isEqualTo("no heartbeat");
    }

    @Test
    void boardThatVanishesIsNeverResetAndIsCheckedWhenItReturns() {
        rig.see("a", false, null, Set.of(), null);
        assertThat(rig.health("a")).isEqualTo(Health.BLOCKED);
        rig.pass(Duration.ofMinutes(1));
        rig.order("a");
        assertThat(rig.health("a")).isEqualTo(Health.QUARANTINED);
        assertThat(rig.recoveries).isEmpty();
        rig.see("a", true, null, Set.of(), null);
        assertThat(rig.succeed().reset()).isFalse();
        assertThat(rig.health("a")).isEqualTo(Health.READY);
    }
}
