package dev.ttfleet.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StayTest {
    private final HostRig rig = new HostRig(AgentConfig.Resets.DEFAULT, "a");

    private void borrow(Duration lasts, Duration idleLimit) {
        rig.allocation = new Allocation(true, null, List.of(), lasts, idleLimit, false);
        rig.restart();
    }

    @Test
    void guestStopsItsWorkInTimeToHandItBack() {
        borrow(Duration.ofMinutes(10), null);
        rig.start(HostRig.unit("one", "a"));
        rig.pass(Duration.ofMinutes(9));
        assertThat(rig.host.request().timeLeft()).isBetween(Duration.ofSeconds(39), Duration.ofSeconds(40));
        assertThat(rig.halts).isEmpty();
        rig.pass(Duration.ofSeconds(40));
        assertThat(rig.halts).hasSize(1);
        assertThat(rig.host.leaving()).contains("its time is up");
    }

    @Test
    void timeWithWorkIsNotIdle() {
        borrow(null, Duration.ofMinutes(1));
        rig.pass(Duration.ofSeconds(50));
        rig.start(HostRig.unit("one", "a"));
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.host.leaving()).isEmpty();
    }

    @Test
    void idleGuestSaysThatItLeaves() {
        borrow(null, Duration.ofMinutes(1));
        rig.pass(Duration.ofSeconds(61));
        assertThat(rig.host.request().timeLeft()).isZero();
    }

    @Test
    void boardWhoseGroupReachesOutsideIsHandedBackAndNotReset() {
        rig.resetObstacles = Map.of("a", "its group is shared");
        rig.pass(Duration.ofSeconds(1));
        rig.order("a");
        rig.pass(Duration.ofHours(2));
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.host.request().status().boards().get(0).reason())
                .contains("its owner must reset it, as its group is shared");
    }

    @Test
    void failureAsTheAllocationEndsIsNoResult() {
        var preemption = new Preemption(true);
        Result failed = Fixtures.completed(List.of(Fixtures.run(Verdict.ERROR)), Timings.none(rig.now));
        Result passed = Fixtures.completed(List.of(Fixtures.run(Verdict.PASS)), Timings.none(rig.now));
        assertThat(preemption.checked(failed, false)).isSameAs(failed);
        preemption.begin();
        assertThat(preemption.checked(failed, false).outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(preemption.checked(passed, false)).isSameAs(passed);
    }
}
