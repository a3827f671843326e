package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.store.Steps;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What must not grow with a job, a past or a fleet. It is counted, not timed. */
class ScaleTest {
    private final Rig rig = new Rig();

    @AfterEach
    void close() {
        rig.close();
    }

    private void run(ScriptedAgent agent, int turns) {
        for (int turn = 0; turn < turns; turn++) {
            agent.finishRunning(Outcome.COMPLETED);
            rig.exchange();
        }
    }

    @Test
    void aResultAndAPageCostTheSameLateInAJobAndAfterManyJobs() throws SQLException {
        ScriptedAgent agent = rig.agent("a", 8).having("c");
        for (int old = 0; old < 10; old++) {
            storeAnEndedJob();
        }
        String job = rig.submit(ListKind.units(1000));
        JobId id = rig.core.jobs().idOf(job);
        var steps = new Steps(rig.database);
        Supplier<List<Long>> costs = () -> {
            long drawn = rig.kind.drawn;
            return List.of(
                    steps.during(() -> run(agent, 2)),
                    rig.kind.drawn - drawn,
                    steps.during(() -> rig.status(job)),
                    steps.during(() -> rig.core.jobs().newest(5, rig.now)),
                    steps.during(() -> rig.store.attempts().page(id, 0, 10)),
                    steps.during(() -> rig.store.attempts().ofUnit(id, "u0", 10)));
        };
        // A statement's first use costs a little more.
        var unused = costs.get();
        List<Long> early = costs.get();

        run(agent, 100);
        for (int old = 0; old < 100; old++) {
            storeAnEndedJob();
        }
        rig.exchange();

        assertThat(early).allMatch(cost -> cost > 0);
        assertThat(costs.get()).isEqualTo(early);
    }

    private void storeAnEndedJob() {
        String id = rig.core
                .jobs()
                .submit(ListKind.order("ci", BoardFilter.ANY, List.of()), rig.now)
                .id();
        rig.core.settle(rig.now);
        rig.core.jobs().close(id);
    }

    private List<ScriptedAgent> largeFleetAtWork() {
        List<ScriptedAgent> agents = IntStream.range(0, 16)
                .mapToObj(host -> rig.agent("h" + host + "-", 8).having("c"))
                .toList();
        rig.submit(ListKind.units(1000));
        rig.pass(Duration.ofSeconds(1));
        assertThat(agents).allMatch(agent -> agent.held.size() == 16);
        return agents;
    }

    @Test
    void resultsShareARoundWhileEachBoardOfALargeFleetHoldsItsNextUnit() {
        List<ScriptedAgent> agents = largeFleetAtWork();
        long rounds = rig.kind.rounds;
        for (ScriptedAgent agent : agents) {
            rig.now = rig.now.plusMillis(2);
            run(agent, 1);
            assertThat(agent.outbox).isEmpty();
        }
        assertThat(rig.kind.rounds).isEqualTo(rounds);

        rig.now = rig.now.plusMillis(68);
        rig.exchange();
        assertThat(rig.kind.rounds).isEqualTo(rounds + 1);
        assertThat(agents).allMatch(agent -> agent.held.size() == 16);
    }

    @Test
    void boardsThatRunDryBringTheRoundForward() {
        ScriptedAgent agent = largeFleetAtWork().get(0);
        rig.now = rig.now.plusMillis(12);
        run(agent, 2);

        assertThat(agent.held).hasSize(16);
    }

    @Test
    void aBoardThatNoUnitMayUseCostsOneLongSearchASecond() {
        ScriptedAgent agent = rig.agent("a", 2).having("c");
        rig.submit(IntStream.range(0, 4500)
                .mapToObj(i -> ListKind.unit("u" + i, "c", Fixtures.ANY_BOARD.on("a0")))
                .toList());
        long drawn = rig.kind.drawn;
        run(agent, 10);
        assertThat(rig.kind.drawn - drawn).isLessThan(300);

        rig.now = rig.now.plusSeconds(1);
        rig.exchange();
        assertThat(rig.kind.drawn - drawn).isGreaterThan(4096);
    }
}
