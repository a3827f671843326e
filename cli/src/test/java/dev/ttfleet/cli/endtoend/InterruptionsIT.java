package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.SimulatedBoard;
import dev.ttfleet.cli.lab.SimulatedBoard.Condition;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.work.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class InterruptionsIT {
    @TempDir
    Path folder;

    /** While this file exists, tests keep their boards and builds do not end. */
    private Path gate;

    private JobText sweep;

    @BeforeEach
    void makeAnOpThatWaitsAtTheGate() throws IOException {
        gate = folder.resolve("gate");
        Repository op = UntilizeStory.repository(folder.resolve("op"));
        op.write("gated-test.sh", """
                #!/usr/bin/env bash
                source "$SIMULATED_HOST/device.sh"
                open_device
                compile_kernels kernels/compute.cpp
                while sleep 0.1 && [[ -e %s ]]; do :; done
                """.formatted(gate))
                .write("gated-build.sh", """
                #!/usr/bin/env bash
                echo $$ >>%s
                while [[ -e %s ]]; do sleep 0.1; done
                """.formatted(folder.resolve("builds"), gate))
                .commit("Wait at a gate");
        sweep = JobText.sweep(op).with("test", "{command: ./gated-test.sh, runs: 1}");
    }

    @Test
    void aSweepSurvivesTheDeathOfEitherSide(Fleet fleet) throws IOException {
        String job = fleet.submit(sweep.sweepingMath("0-120", "start"));
        try (var watch = new Launched(folder, "watch", fleet.variables(), "watch", job, "--out", "reports")) {
            Fleet.eventually("the first report").until(() -> Files.exists(folder.resolve("reports/perturb_report.md")));
            long shown = fleet.awaitJob(
                            job, "its first points", it -> it.progress().done() >= 4)
                    .progress()
                    .done();
            fleet.process(Fleet.COORDINATOR).close();
            fleet.start(Fleet.COORDINATOR);
            JobReply recovered = fleet.awaitJob(job, "the coordinator's return", it -> true);
            Files.createFile(gate);
            assertThat(recovered.progress().done()).isBetween(shown, 119L);

            SimulatedHost alpha = fleet.host("alpha");
            List<ProcessHandle> tests = awaitTestsAtTheGate(fleet, job, alpha);
            Fleet.eventually("the kept report to catch up")
                    .untilAsserted(() -> assertThat(folder.resolve("reports/perturb_report.csv"))
                            .hasBinaryContent(fleet.api().wholeReport(job, "csv")));
            int resets = LabControls.resets(alpha).size();
            fleet.process("alpha").close();
            Fleet.eventually("its tests to die with the agent")
                    .until(() -> tests.stream().noneMatch(InterruptionsIT::runs));
            fleet.start("alpha");
            Fleet.eventually("the boards that it was using to be reset")
                    .until(() -> LabControls.resets(alpha).size() >= resets + 2);
            Files.delete(gate);

            assertThat(watch.awaitExit().exited(0).err()).contains("trying again", "The coordinator is back");
        }
        Reports.assertClean(fleet.report(job), 120, 1);
        assertThat(fleet.api().attempts(job).stream()
                        .filter(it -> it.counted() && it.unit() != null)
                        .map(it -> it.unit()))
                .doesNotHaveDuplicates();
    }

    @Test
    void sigtermLetsAnAgentFinishItsUnits(Fleet fleet) throws IOException {
        Files.createFile(gate);
        String job = fleet.submit(sweep.sweepingMath("0-12", "start"));
        SimulatedHost beta = fleet.host("beta");
        awaitTestsAtTheGate(fleet, job, beta);
        int resets = LabControls.resets(beta).size();

        Launched agent = fleet.process("beta");
        agent.sigterm();
        Fleet.eventually("the drain to begin").until(() -> agent.err().contains("Draining"));
        assertThat(agent.alive()).isTrue();
        Files.delete(gate);

        assertThat(agent.awaitExit().exitCode()).isZero();
        fleet.start("beta");
        Reports.assertClean(fleet.report(job), 12, 1);
        assertThat(LabControls.resets(beta)).hasSize(resets);
        assertThat(fleet.api().attempts(job)).noneMatch(it -> it.outcome() == Outcome.LOST);
    }

    @Test
    void cancelKillsASilentHangAndItsBoardIsRecoveredDespiteALyingReset(Fleet fleet) throws IOException {
        for (SimulatedBoard board : fleet.lab().boards()) {
            LabControls.mark(board, Condition.IGNORES_NEXT_RESET);
        }
        String job = fleet.submit(
                sweep.with("test", "{command: 'source \"$SIMULATED_HOST/device.sh\"; open_device; hang_silently'}"));
        Fleet.eventually("every board to hang")
                .until(() -> fleet.lab().boards().stream().allMatch(it -> it.is(Condition.WEDGED)));

        fleet.ttfleet("cancel", job).exited(0);

        String next = fleet.submit(
                sweep.with("test", "{command: ./gated-test.sh, runs: 1}").sweepingMath("0-12", "start"));
        Reports.assertClean(fleet.report(next), 12, 1);
        Fleet.eventually("every board to work")
                .until(() -> fleet.lab().boards().stream().noneMatch(it -> it.is(Condition.WEDGED)));
    }

    @Test
    void cancelEndsABuild(Fleet fleet) throws IOException {
        Files.createFile(gate);
        String job = fleet.submit(sweep.with("build", "{command: ./gated-build.sh}"));
        Fleet.eventually("a build to start").until(() -> !builds().isEmpty());

        fleet.ttfleet("cancel", job).exited(0);

        assertThat(fleet.ttfleet("wait", job).exited(3).out()).contains("cancelled");
        Fleet.eventually("the builds to die").until(() -> builds().stream().noneMatch(InterruptionsIT::runs));
    }

    @Test
    void aJobPausedInItsBuildRunsNothingUntilItIsResumed(Fleet fleet) throws IOException {
        Files.createFile(gate);
        String job = fleet.submit(sweep.with("build", "{command: ./gated-build.sh}"));
        Fleet.eventually("a build to start").until(() -> !builds().isEmpty());

        assertThat(fleet.ttfleet("pause", job).exited(0).out()).contains("paused");
        Files.delete(gate);
        Fleet.eventually("the builds to end")
                .until(() -> fleet.api().attempts(job).stream().allMatch(it -> it.outcome() != null));
        assertThat(fleet.api().attempts(job)).noneMatch(it -> it.unit() != null);

        fleet.ttfleet("resume", job).exited(0);
        Reports.assertClean(fleet.report(job), 2, 1);
    }

    /** A test may slip through the gate as it closes, so the same ones must be seen for a while. */
    private static List<ProcessHandle> awaitTestsAtTheGate(Fleet fleet, String job, SimulatedHost host)
            throws IOException {
        Fleet.eventually("tests on each board of " + host.name())
                .failFast("the job has ended", () -> fleet.api().job(job).ended())
                .during(Duration.ofMillis(400))
                .until(() -> holders(host).size() == host.boards().size());
        return holders(host);
    }

    private static List<ProcessHandle> holders(SimulatedHost host) throws IOException {
        var holders = new ArrayList<ProcessHandle>();
        for (SimulatedBoard board : host.boards()) {
            board.holders().forEach(pid -> ProcessHandle.of(pid).ifPresent(holders::add));
        }
        return holders;
    }

    private List<ProcessHandle> builds() throws IOException {
        Path pids = folder.resolve("builds");
        return Files.exists(pids)
                ? Files.readAllLines(pids).stream()
                        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                        .toList()
                : List.of();
    }

    /** A dead process that nobody has reaped is alive to the JDK, but has no command. */
    static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }
}
