package dev.ttfleet.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What becomes of a test process that has ended one step and waits for another. */
class WaitingProcessTest {
    private final HostRig rig = new HostRig(AgentConfig.Resets.DEFAULT, "a");

    private static Assignment.OfUnit step(String attempt, String command) {
        var unit = new Unit(
                attempt,
                HostRig.TREE,
                List.of(),
                Fixtures.trial(command, Duration.ofMinutes(1)),
                Fixtures.ANY_BOARD,
                new Step(0, 1, List.of(), List.of()));
        return new Assignment.OfUnit(attempt, unit, List.of("a"), null);
    }

    private void stepped(String attempt) {
        rig.host.stepped(attempt, Result.without(Outcome.COMPLETED, "done", rig.now), rig.now);
        rig.settle();
    }

    @Test
    void theNextStepTakesItOverAndADeadAgentLosesOnlyThatOne() {
        rig.start(step("j.1", "t"), step("j.2", "t"));
        stepped("j.1");

        assertThat(rig.followed).containsExactly("j.1>j.2");
        assertThat(rig.started).containsExactly("j.1");
        rig.restart();
        assertThat(rig.results()).containsExactly("j.1:COMPLETED", "j.2:LOST");
    }

    @Test
    void anotherTestWaitsUntilItHasEnded() {
        rig.start(step("j.1", "t"), step("k.1", "other"));
        stepped("j.1");

        assertThat(rig.followed).containsExactly("j.1>end");
        assertThat(rig.started).containsExactly("j.1");
        rig.end("j.1", Outcome.HOST_FAULT, false, false, Map.of());
        assertThat(rig.started).containsExactly("j.1", "k.1");
        assertThat(rig.results()).containsExactly("j.1:COMPLETED");
    }

    @Test
    void itEndsAfterAFewIdleSeconds() {
        rig.start(step("j.1", "t"));
        stepped("j.1");
        rig.pass(Duration.ofSeconds(2));
        assertThat(rig.followed).isEmpty();

        rig.pass(Duration.ofSeconds(2));
        assertThat(rig.followed).containsExactly("j.1>end");
    }

    @Test
    void itMakesWayForAReset() {
        rig.start(step("j.1", "t"), step("j.2", "t"));
        rig.order("a");
        stepped("j.1");

        assertThat(rig.followed).containsExactly("j.1>end");
        assertThat(rig.recoveries).isEmpty();
        rig.complete("j.1");
        assertThat(rig.recoveries).hasSize(1);
    }

    @Test
    void aDrainWaitsForItsEnd() {
        rig.start(step("j.1", "t"));
        stepped("j.1");
        rig.host.drain(Duration.ofMinutes(1), rig.now);

        assertThat(rig.followed).containsExactly("j.1>end");
        assertThat(rig.host.drained()).isFalse();
    }
}
