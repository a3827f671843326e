package dev.ttfleet.coordinator.engine;

import static dev.ttfleet.coordinator.engine.ListKind.units;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.link.Assignment.Suspect;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Verdict;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether a board's fault is held against the board or the test. */
class SuspicionsTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void aTestThatFindsEveryBoardWedgedIsSuspectedAndSoonGivenUp() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        String job = rig.submit(units(100));
        assertThat(a.held.values()).extracting(ScriptedAgent::suspect).containsOnlyNulls();

        a.finishRunning(Outcome.BOARD_FAULT);
        a.finishRunning(Outcome.RETURNED);
        rig.exchange();
        assertThat(a.held.values()).extracting(ScriptedAgent::suspect).containsOnly(Suspect.TEST);

        rig.runToEnd(job, agent -> Outcome.BOARD_FAULT);
        assertThat(rig.report(job).split(" ", -1)).hasSize(100).allMatch(it -> it.endsWith(":untestable"));
        assertThat(rig.attempts(job)).hasSizeLessThan(20);
    }

    @Test
    void onceTheTestHasRunOnlyAUnitThatFailedElsewhereIsSuspectedAfterARestartToo() {
        ScriptedAgent a = rig.agent("a", 2).having("c");
        rig.submit(units(100));
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        rig.restartCoordinator();

        List<String> failed =
                a.running().stream().map(it -> ScriptedAgent.label(it)).toList();
        a.finishRunning(Outcome.BOARD_FAULT);
        a.finishRunning(Outcome.RETURNED);
        rig.exchange();
        assertThat(a.held.values())
                .hasSize(4)
                .allSatisfy(it -> assertThat(ScriptedAgent.suspect(it))
                        .isEqualTo(failed.contains(ScriptedAgent.label(it)) ? Suspect.UNIT : null));
    }

    @Test
    void theOnlyBoardIsNeverAccused() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        rig.submit(units(5));
        for (int i = 0; i < 5; i++) {
            a.finishRunning(Outcome.BOARD_FAULT);
            rig.exchange();
            assertThat(a.held.values()).extracting(ScriptedAgent::suspect).containsOnly(Suspect.TEST);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8})
    void aFailureBeforeTheBodyIsTheTestsOnceItComesAgainAfterAReset(int boards) {
        rig.agent("a", boards).having("c").runs = List.of(Fixtures.run(Verdict.ERROR));
        String job = rig.submit(units(1));
        rig.runToEnd(job, agent -> Outcome.BOARD_FAULT);
        assertThat(rig.report(job)).endsWith(":completed");
        assertThat(rig.attempts(job)).hasSize(boards == 1 ? 2 : 3);
    }

    @Test
    void aTestThatHasRunIsNeverBlamedForAFailureBeforeItsBody() {
        ScriptedAgent a = rig.agent("a", 1).having("c");
        String job = rig.submit(units(2));
        a.finishRunning(Outcome.COMPLETED);
        rig.exchange();
        a.runs = List.of(Fixtures.run(Verdict.ERROR));
        rig.runToEnd(job, agent -> Outcome.BOARD_FAULT);
        assertThat(rig.report(job)).endsWith(":untestable");
    }
}
