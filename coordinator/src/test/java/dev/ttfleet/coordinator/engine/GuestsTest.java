package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.work.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GuestsTest {
    private final Rig rig = new Rig();

    @AfterEach
    void close() {
        rig.close();
    }

    private ScriptedAgent guest(String name) {
        ScriptedAgent agent = rig.agent(name, 1).having("c");
        agent.guest = true;
        return agent;
    }

    private void leave(ScriptedAgent agent) {
        agent.finishRunning(Outcome.RETURNED);
        agent.held.clear();
        agent.timeLeft = Duration.ZERO;
        rig.exchange();
        agent.connected = false;
    }

    private void assertNobodyIsShown() {
        assertThat(rig.core.census(rig.now).boards()).isEmpty();
        assertThat(rig.core.census(rig.now).agents()).isEmpty();
        assertThat(rig.core.operators().hosts()).isEmpty();
    }

    private static List<BoardReading> worn(String board, BoardReading.Wear wear) {
        return List.of(
                new BoardReading(board, null, null, wear, Duration.ZERO, Duration.ZERO, List.of(), List.of(), null));
    }

    @Test
    void guestGetsNoUnitThatWouldOutlastIt() {
        ScriptedAgent brief = guest("brief");
        brief.unitsTake = Duration.ofMinutes(10);
        String job = rig.submit(ListKind.units(9));
        brief.timeLeft = Duration.ofMinutes(5);
        while (!brief.held.isEmpty()) {
            brief.finishRunning(Outcome.COMPLETED);
            rig.exchange();
        }
        assertThat(rig.status(job).message()).contains("will leave before");

        brief.timeLeft = Duration.ofMinutes(15);
        rig.pass(Duration.ofSeconds(5));
        assertThat(brief.holding()).hasSize(1);
    }

    @Test
    void guestThatLeavesIsForgottenAndItsWorkIsDoneElsewhere() {
        ScriptedAgent first = guest("first");
        String job = rig.submit(ListKind.units(2));
        leave(first);
        assertNobodyIsShown();
        rig.restartCoordinator();
        assertNobodyIsShown();

        guest("second");
        rig.runToEnd(job, agent -> Outcome.COMPLETED);
        assertThat(rig.report(job).split(" ")).containsExactlyInAnyOrder("u0:completed", "u1:completed");
    }

    @Test
    void guestThatVanishesDropsOutButMayBringItsResults() {
        ScriptedAgent guest = guest("guest");
        String job = rig.submit(ListKind.units(1));
        guest.connected = false;
        rig.pass(Duration.ofMinutes(20));
        assertNobodyIsShown();

        guest.finishRunning(Outcome.COMPLETED);
        guest.connected = true;
        rig.exchange();
        assertThat(rig.report(job)).isEqualTo("u0:completed");
    }

    @Test
    void boardKeepsItsHistoryUnderAnotherHostsName() {
        ScriptedAgent first = guest("first");
        first.readings = worn("first0", new BoardReading.Wear(2, 3, 1));
        rig.exchange();
        rig.core.operators().drain("first0", true);
        leave(first);
        rig.restartCoordinator();

        ScriptedAgent second = guest("second");
        second.health.clear();
        second.health.put("first0", BoardStatus.Health.READY);
        second.readings = worn("first0", new BoardReading.Wear(1, 1, 0));
        rig.exchange();
        assertThat(rig.core.census(rig.now).boards())
                .extracting(BoardView::host, BoardView::hangs, BoardView::resets, BoardView::state)
                .containsExactly(tuple("second", 3L, 4L, BoardView.State.DRAINED));
    }

    @Test
    void standingHostThatDiedIsShownWithTheStoredFactsAfterARestart() {
        ScriptedAgent dead = rig.agent("dead", 2);
        dead.health.put("dead1", BoardStatus.Health.QUARANTINED);
        dead.readings = worn("dead1", new BoardReading.Wear(1, 3, 3));
        rig.exchange();
        Instant heard = rig.now;
        dead.connected = false;
        rig.pass(Duration.ofMinutes(1));
        rig.restartCoordinator();
        rig.pass(Duration.ofMinutes(1));
        assertThat(rig.core.census(rig.now).boards())
                .extracting(BoardView::reason, BoardView::resets)
                .containsExactly(tuple("no word from its agent since " + heard, 0L), tuple(null, 3L));
    }
}
