package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.process.HostEnvironment;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandTest {
    private static final Duration SHORT = Duration.ofMillis(200);
    private Rig rig;
    private Tree tree;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        rig = new Rig(folder);
        rig.env.put("FROM_AGENT", "agent");
        rig.grace = Duration.ofSeconds(1);
        tree = rig.ready(Rig.tree(rig.commit("op", "mkdir sub; echo old > sub/file"), null));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void variablesHoldWhateverSetupDoes() throws Exception {
        var job = new Job(
                "cat file; greet; echo $TT_VISIBLE_DEVICES $TTFLEET_HOST $TTFLEET_BOARD $CHIP_ARCH $FROM_AGENT ${TT_METAL_SLOW_DISPATCH_MODE-fast} $#; echo \"$ODD\" ${PYTHONPATH%:*}");
        job.setup =
                "set -eu; cd /; greet() { echo hello; }; unset TTFLEET_HOST; export TT_VISIBLE_DEVICES=0 ODD=x TT_METAL_SLOW_DISPATCH_MODE=0 PYTHONPATH=/mine";
        job.dir = "sub";
        job.dispatch = Trial.Dispatch.FAST;
        job.env.put("ODD", "$(exit 1) '\" *");
        assertThat(rig.printed(tree, job))
                .containsExactly(
                        "old",
                        "hello",
                        "0000:31:00.0,0000:32:00.0 alpha b1 blackhole agent fast 0",
                        "$(exit 1) '\" * /mine");
    }

    @Test
    void onlyTheBasicsOfTheAgentsEnvironmentGetThrough() {
        assertThat(HostEnvironment.filter(
                        Map.of("PATH", "", "LC_ALL", "", "SECRET", "", "ASKED", ""), List.of("ASKED")))
                .containsOnlyKeys("PATH", "LC_ALL", "ASKED");
    }

    @Test
    void anOldUmdGetsNodeNumbers() throws Exception {
        var show = new Job("[ \"$TT_METAL_HOME\" = \"$PWD\" ] && echo $TT_VISIBLE_DEVICES");
        String pci = "0000:31:00.0,0000:32:00.0";
        for (var row : Map.of(
                        "echo 0.9.1 > VERSION",
                        "3,2",
                        "echo 0.9.2.260209 > VERSION",
                        pci,
                        "echo 0.10.0 > VERSION",
                        pci,
                        "echo > README",
                        "3,2")
                .entrySet()) {
            Checkout metal = rig.commit(
                    "metal",
                    "rm -rf tt_metal; mkdir -p tt_metal/third_party/umd; (cd tt_metal/third_party/umd; " + row.getKey()
                            + ")");
            assertThat(rig.printed(rig.ready(Rig.tree(metal, null)), show))
                    .as(row.getKey())
                    .containsExactly(row.getValue());
        }
        assertThat(rig.printed(
                        tree,
                        new Job("echo $TT_VISIBLE_DEVICES").with(it -> it.visibleDevices = Trial.VisibleDevices.NODE)))
                .containsExactly("3,2");
    }

    @Test
    void aFailedSetupOrPrepareIsNoVerdict() throws Exception {
        Result setup = rig.run(tree, new Job("true").with(it -> it.setup = "source absent"))
                .result();
        assertThat(setup.outcome()).isEqualTo(Outcome.INVALID);
        assertThat(setup.reason()).startsWith("setup exited with 1").contains("absent");
        assertThat(rig.run(tree, new Job("true").with(it -> it.prepare = "false"))
                        .result()
                        .outcome())
                .isEqualTo(Outcome.INVALID);
    }

    @Test
    void prepareRunsOnceAfterTheEditsAndWarmUpsAreDiscarded() throws Exception {
        var job = new Job("echo >> made; echo lines: $(wc -l < made).; grep -q new made");
        job.prepare = "cp sub/file made";
        job.warmup = 2;
        job.runs = 2;
        job.capture = new Capture(Map.of("lines", "lines: \\K[0-9.]+"), false, false, Products.NONE);
        AttemptEnd ran = rig.run(tree, job, Rig.edit("sub/file", "old\n", "new\n"));
        assertThat(rig.verdicts(ran)).containsExactly(Verdict.PASS, Verdict.PASS);
        assertThat(ran.result().runs())
                .extracting(run -> run.metrics().get("lines"))
                .containsExactly(4.0, 5.0);
    }

    @Test
    void silenceIsAHangAndEndsTheUnit() throws Exception {
        AttemptEnd ran = rig.run(
                tree,
                new Job("while echo chatter; do sleep 0.05; done")
                        .with(it -> it.runs = 5)
                        .with(it -> it.timeout = SHORT));
        assertThat(rig.verdicts(ran)).containsExactly(Verdict.HANG);
        assertThat(ran.killed() && ran.hung()).isTrue();
    }

    @Test
    void onlyAColdCacheGetsTheStartupAllowance() throws Exception {
        var job = new Job("sleep 0.7").with(it -> it.timeout = SHORT).with(it -> it.startup = Duration.ofMinutes(1));
        assertThat(rig.verdicts(rig.run(tree, job))).containsExactly(Verdict.PASS);
        assertThat(rig.verdicts(rig.run(tree, job))).containsExactly(Verdict.HANG);
    }

    @Test
    void waitingForTheLockIsNoHangUntilItsHolderIsGone() throws Exception {
        Process holder = new ProcessBuilder("sleep", "100").start();
        try {
            var job = new Job(
                    "echo \"Waiting for lock 'CHIP_IN_USE_0_PCIe' which is currently held by thread TID: 1, PID: $HOLDER\"; sleep 1; touch \"$TMPDIR/waited\"; sleep 100");
            job.env.put("HOLDER", Long.toString(holder.pid()));
            job.timeout = Duration.ofMillis(500);
            var running = rig.start(tree, job, new StopRequest());
            await().until(() -> Files.exists(rig.folder.resolve("agent data/work/tmp/b1/waited")));
            holder.destroy();
            assertThat(rig.verdicts(running.get())).containsExactly(Verdict.HANG);
        } finally {
            holder.destroyForcibly();
        }
    }

    private long pidOfTest() {
        await().until(() -> rig.log.stream().anyMatch(line -> line.matches("\\d+")));
        return Long.parseLong(rig.log.stream()
                .filter(line -> line.matches("\\d+"))
                .findFirst()
                .orElseThrow());
    }

    @Test
    void aTestOnAnotherBoardIsVoid() throws Exception {
        var running = rig.start(tree, new Job("echo $$; sleep 100"), new StopRequest());
        rig.holdersElsewhere = Map.of("b2", Set.of(pidOfTest()), "b3", Set.of(1L));
        assertThat(running.get().result().outcome()).isEqualTo(Outcome.BOARD_FAULT);
        assertThat(running.get().result().reason()).contains("b2");
        assertThat(running.get().strayed()).isTrue();
    }

    @Test
    void aHolderWithoutSlowDispatchIsInvalid() throws Exception {
        var running = rig.start(
                tree, new Job("env -u TT_METAL_SLOW_DISPATCH_MODE sh -c 'echo $$; sleep 1.5'"), new StopRequest());
        rig.holders = Set.of(pidOfTest());
        assertThat(running.get().result().outcome()).isEqualTo(Outcome.INVALID);
    }

    @Test
    void aHaltLetsThePresentRunEndButNotForEver() throws Exception {
        for (String rest : List.of("0.3", "100")) {
            rig.log.clear();
            var stopRequest = new StopRequest();
            var running = rig.start(tree, new Job("echo $$; sleep " + rest).with(it -> it.runs = 1000), stopRequest);
            pidOfTest();
            stopRequest.soon();
            assertThat(running.get().result().outcome()).isEqualTo(Outcome.RETURNED);
            assertThat(running.get().killed()).isEqualTo(rest.equals("100"));
            assertThat(running.get().hung()).isFalse();
        }
    }

    @Test
    void setupCannotArmAResetOfTheHostAndNoTestOpensTheInspectorsPortUnasked() throws Exception {
        var job = new Job("echo ${TT_METAL_DISPATCH_TIMEOUT_COMMAND_TO_EXECUTE-none} $TT_METAL_INSPECTOR_RPC");
        job.setup = "export TT_METAL_DISPATCH_TIMEOUT_COMMAND_TO_EXECUTE='tt-smi -r'";
        assertThat(rig.printed(tree, job)).containsExactly("none 0");
        job.env.putAll(Map.of("TT_METAL_DISPATCH_TIMEOUT_COMMAND_TO_EXECUTE", "triage", "TT_METAL_INSPECTOR_RPC", "1"));
        assertThat(rig.printed(tree, job)).containsExactly("triage 1");
    }
}
