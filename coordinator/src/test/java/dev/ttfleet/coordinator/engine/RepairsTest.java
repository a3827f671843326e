package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RepairsTest {
    private final Rig rig = new Rig();

    @AfterEach
    void close() {
        rig.close();
    }

    private String submit(String commit) {
        Tree plain = ListKind.tree(commit);
        var repair = new Repair(
                "fix",
                null,
                Duration.ofMinutes(1),
                new Repair.Site("", "inner", commit, null, ""),
                plain.source().checkout(),
                "error",
                0);
        return rig.submit(List.of(new Unit(
                "u",
                new Tree(plain.source(), null, repair),
                List.of(),
                Fixtures.trial("true", Duration.ofMinutes(1)),
                Fixtures.ANY_BOARD)));
    }

    private ScriptedAgent fixerHost(String name) {
        ScriptedAgent agent = rig.agent(name, 2);
        agent.allowFixer = true;
        return agent;
    }

    @Test
    void oneFixerRunsForAnErrorAcrossHostsJobsAndARestart() {
        ScriptedAgent plain = rig.agent("a", 2);
        ScriptedAgent busy = fixerHost("b");
        ScriptedAgent idle = fixerHost("c");
        rig.exchange();
        String first = submit("one");
        String second = submit("two");
        rig.restartCoordinator();
        rig.exchange();
        assertThat(Stream.of(plain, busy, idle).map(ScriptedAgent::holding))
                .containsExactly(List.of(), List.of("build one"), List.of());
        assertThat(busy.stopping()).isEmpty();

        String attempt = busy.running().get(0).attempt();
        busy.finish("build one", Outcome.BUILD_FAILED);
        busy.outbox.compute(
                attempt,
                (id, result) -> result.with(
                        new Breakage(List.of("error: x"), new Breakage.Fix("+++ b/file\n", "mended", Duration.ZERO))));
        rig.exchange();
        assertThat(rig.store.patches().newest("error")).isEqualTo(1);
        assertThat(List.of(rig.report(first), rig.report(second))).containsExactly("u:build-failed", "u:untestable");
        assertThat(rig.attempts(second)).isEmpty();
    }

    @Test
    void cancelledJobLeavesNoClaim() {
        ScriptedAgent host = fixerHost("a");
        rig.exchange();
        String first = submit("one");
        submit("two");
        rig.core.jobs().cancel(first, rig.now);
        rig.exchange();
        assertThat(host.stopping()).containsOnlyKeys("build one");
        host.finish("build one", Outcome.RETURNED);
        rig.exchange();
        assertThat(host.holding()).containsExactly("build two");
    }

    @Test
    void jobGoesOnWhereNoHostAllowsAFixer() {
        ScriptedAgent host = rig.agent("a", 2);
        rig.exchange();
        assertThat(rig.report(submit("one"))).isEqualTo("u:untestable");
        assertThat(host.holding()).isEmpty();
    }
}
