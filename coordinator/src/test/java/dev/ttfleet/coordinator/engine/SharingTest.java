package dev.ttfleet.coordinator.engine;

import static dev.ttfleet.coordinator.engine.ListKind.unit;
import static dev.ttfleet.coordinator.engine.ListKind.units;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Priorities, fair share and reservations. */
class SharingTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @AutoClose
    private final Rig rig = new Rig();

    private String submit(String user, int priority, String prefix, int count, Needs needs) {
        List<Unit> units = IntStream.range(0, count)
                .mapToObj(i -> unit(prefix + i, "c", needs))
                .toList();
        String plan = Json.text(new ListKind.Plan(units));
        return rig.submit(
                new JobOrder("list", "a list", user, "", plan, BoardFilter.ANY, null, null, false, priority, Map.of()));
    }

    /** Hands back what is asked back, until nothing is. Returns how many units that was. */
    private int obeyRecalls(ScriptedAgent agent) {
        int recalled = 0;
        while (!agent.stopping().isEmpty()) {
            assertThat(agent.stopping().values()).containsOnly(Stop.Urgency.IF_WAITING);
            recalled += agent.stopping().size();
            assertThat(recalled).as("recalls, which must come to rest").isLessThan(50);
            agent.stopping().keySet().forEach(key -> agent.finish(key, Outcome.RETURNED));
            rig.exchange();
        }
        return recalled;
    }

    private static long count(ScriptedAgent agent, String prefix) {
        return agent.holding().stream().filter(key -> key.startsWith(prefix)).count();
    }

    @Test
    void aOneUnitRunTakesTheNextPlaceOfOneBoardUnderALargeSweep() {
        ScriptedAgent a = rig.agent("a", 4).having("c");
        rig.submit(units(2000));
        submit("colleague", 0, "run", 1, Fixtures.ANY_BOARD);
        assertThat(obeyRecalls(a)).isEqualTo(1);
        a.finishRunning(Outcome.COMPLETED);
        assertThat(a.running()).anyMatch(it -> ScriptedAgent.label(it).equals("run0"));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, BoardFilter.WHOLE_HOST})
    void aUnitForSeveralBoardsTakesTheNextPlaceOfEach(int boards) {
        ScriptedAgent a = rig.agent("a", 4).having("c");
        rig.submit(units(2000));
        rig.submit(ListKind.order(
                "colleague",
                new BoardFilter(null, null, null, Map.of(), boards),
                List.of(unit("wide", "c", Fixtures.ANY_BOARD))));
        assertThat(obeyRecalls(a)).isEqualTo(boards == 2 ? 2 : 4);
        List.of("u0", "u1", "u2", "u3").forEach(key -> a.finish(key, Outcome.COMPLETED));
        assertThat(a.running()).anyMatch(it -> ScriptedAgent.label(it).equals("wide"));
    }

    @Test
    void recallsForSeveralBoardsComeToRestAndStarveNobody() {
        ScriptedAgent a = rig.agent("a", 4).having("c");
        submit("ada", 0, "ada", 200, Fixtures.ANY_BOARD);
        rig.submit(ListKind.order(
                "bob",
                new BoardFilter(null, null, null, Map.of(), 2),
                IntStream.range(0, 200)
                        .mapToObj(i -> unit("bob" + i, "c", Fixtures.ANY_BOARD))
                        .toList()));
        for (int turn = 0; turn < 12; turn++) {
            obeyRecalls(a);
            assertThat(List.of(count(a, "ada"), count(a, "bob"))).allMatch(held -> held > 0);
            a.finish(a.holding().get(0), Outcome.COMPLETED);
            rig.exchange();
        }
    }

    @Test
    void aUsersOwnSmallJobGetsAheadOfTheirLargeOne() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        rig.submit(units(100));
        submit("user", 0, "run", 1, Fixtures.ANY_BOARD);
        obeyRecalls(a);
        assertThat(a.holding()).containsExactly("u0", "run0");
    }

    @Test
    void usersShareEquallyHoweverManyJobsTheyHaveAndThenNothingIsRecalled() {
        ScriptedAgent a = rig.agent("a", 6).having("c");
        submit("ada", 0, "ada-x", 200, Fixtures.ANY_BOARD);
        submit("ada", 0, "ada-y", 200, Fixtures.ANY_BOARD);
        submit("bob", 0, "bob", 200, Fixtures.ANY_BOARD);
        obeyRecalls(a);
        for (int turn = 0; turn < 10; turn++) {
            a.finishRunning(Outcome.COMPLETED);
            rig.exchange();
            assertThat(obeyRecalls(a)).isZero();
            assertThat(List.of(count(a, "ada-x"), count(a, "ada-y"), count(a, "bob")))
                    .containsExactly(3L, 3L, 6L);
        }
    }

    @Test
    void aHigherPriorityTakesEveryPlaceButStopsNothingThatRunsAndOutlastsARestart() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        String low = submit("ada", 0, "low", 50, Fixtures.ANY_BOARD);
        String high = submit("bob", 5, "high", 50, Fixtures.ANY_BOARD);
        assertThat(obeyRecalls(a)).isEqualTo(2);
        assertThat(a.holding()).containsExactly("low0", "low1", "high0", "high1");
        rig.restartCoordinator();
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        assertThat(a.holding()).allMatch(key -> key.startsWith("high"));
        assertThat(rig.status(low).message()).contains("higher priority");
        assertThat(rig.core.jobs().open(rig.now))
                .extracting(JobStatus::id, JobStatus::priority)
                .containsExactly(tuple(high, 5), tuple(low, 0));
    }

    @Test
    void jobsThatExcludeEachOtherTakeTurns() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        var alone = new Needs(List.of(), List.of("llk"), false);
        submit("ada", 0, "ada", 9, alone);
        submit("bob", 0, "bob", 9, alone);
        var order = new ArrayList<String>();
        for (int turn = 0; turn < 4; turn++) {
            order.addAll(a.holding());
            rig.now = rig.now.plusSeconds(1);
            a.finishRunning(Outcome.COMPLETED);
            rig.exchange();
        }
        assertThat(order).containsExactly("ada0", "bob0", "ada1", "bob1");
    }

    @Test
    void aReservedBoardGetsNoWorkUntilItsTimeIsUpEvenAcrossARestart() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        String job = rig.submit(units(5));
        assertThat(rig.core.reservations().reserve("A0", "ada", Duration.ofMinutes(2), rig.now))
                .extracting(BoardView::state, BoardView::unit, BoardView::reservedBy, BoardView::lent)
                .containsExactly(BoardView.State.BUSY, "u0", "ada", false);
        rig.exchange();
        assertThat(obeyRecalls(a)).isEqualTo(1);
        a.finishRunning(Outcome.COMPLETED);
        rig.restartCoordinator();
        rig.pass(Duration.ofMinutes(1));
        assertThat(a.holding()).isEmpty();
        assertThat(rig.status(job).message()).contains("reserved by ada until 2026-01-01T00:02:00Z");
        rig.pass(Duration.ofSeconds(65));
        assertThat(a.holding()).containsExactly("u1", "u2");
    }

    @Test
    void aReservationIsItsUsersToExtendOrEnd() {
        rig.agent("a", 2).health.put("a1", BoardStatus.Health.QUARANTINED);
        rig.exchange();
        Reservations reservations = rig.core.reservations();
        reservations.reserve("a0", "ada", HOUR, rig.now);
        assertThatThrownBy(() -> reservations.reserve("a0", "bob", HOUR, rig.now))
                .hasMessageContaining("reserved by ada");
        assertThatThrownBy(() -> reservations.release("a0", "bob")).hasMessageContaining("only they or an admin");
        assertThatThrownBy(() -> reservations.reserve("a1", "bob", HOUR, rig.now))
                .hasMessageContaining("quarantined");
        assertThat(reservations
                        .reserve("a0", "ada", HOUR.multipliedBy(3), rig.now)
                        .reservedUntil())
                .isEqualTo("2026-01-01T03:00:00Z");
        assertThat(reservations.release("a0", null).state()).isEqualTo(BoardView.State.IDLE);
        assertThat(reservations.release("a0", "bob").reservedBy()).isNull();
    }

    @Test
    void aJobOfStepsKeepsItsBoardForOneTurn() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        rig.submit(units(100).stream()
                .map(it -> new Unit(
                        it.key(), it.tree(), it.edits(), it.trial(), it.needs(), new Step(0, 1, List.of(), List.of())))
                .toList());
        submit("colleague", 0, "run", 1, Fixtures.ANY_BOARD);
        for (int step = 0; step < 4; step++) {
            obeyRecalls(a);
            a.finishRunning(Outcome.COMPLETED);
            rig.exchange();
            assertThat(count(a, "run")).isZero();
        }

        rig.pass(Duration.ofSeconds(15));
        obeyRecalls(a);
        assertThat(count(a, "run")).isOne();
    }
}
