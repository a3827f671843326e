package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlurmIT {
    @TempDir
    Path folder;

    @Test
    void sweepGoesOnThroughAllocationsThatEnd() throws IOException {
        String shipped = Files.readString(Path.of("../examples/guests/guest.sbatch"))
                .replace("--chdir=/tmp", "--chdir=" + folder);
        Path script = Files.writeString(folder.resolve("guest.sbatch"), shipped.replace("--time=4:00:00", "--time=1"));
        Path bin = Files.createDirectory(folder.resolve("bin"));
        try (var slurm = new LocalSlurm(folder.resolve("slurm"))) {
            var variables = new HashMap<>(slurm.variables());
            variables.putAll(Map.of("TTFLEET_SLURM", "1:" + script, "PATH", bin + ":" + System.getenv("PATH")));
            try (var fleet = new EmptyFleet(folder, variables)) {
                // The node's ttfleet knows its simulated boards, and trusts the coordinator's certificate.
                Files.writeString(
                                bin.resolve("ttfleet"),
                                "#!/bin/bash\nexec %s \"$@\" --config %s <<<\"$(cat)%s\"\n"
                                        .formatted(
                                                Path.of("../ttfleet").toAbsolutePath(),
                                                fleet.host.agentConfig(),
                                                fleet.pinned("")))
                        .toFile()
                        .setExecutable(true);
                assertThat(slurm.jobs()).isEmpty();
                Files.createFile(fleet.gate);
                String job = fleet.submit(fleet.sweep);

                fleet.awaitHeldRun();
                assertThat(fleet.hosts().get(0).leaves()).isBefore(Instant.now().plusSeconds(60));
                Files.writeString(script, shipped.replace("--leave-when-idle 2m", "--leave-when-idle 5s"));
                Fleet.eventually("the first allocation's time limit")
                        .until(() -> !slurm.jobs().contains("1"));
                assertThat(folder.resolve("ttfleet-guest-1.log")).content().contains("its time is up");

                fleet.awaitHeldRun();
                slurm.run("scancel", "2");
                Fleet.eventually("the second allocation's end")
                        .until(() -> !slurm.jobs().contains("2"));
                assertThat(fleet.api().job(job).progress().done()).isBetween(1L, EmptyFleet.POINTS - 1L);

                Files.delete(fleet.gate);
                fleet.assertSweptWhole(job);
                Fleet.eventually("the idle host to go back")
                        .until(() -> slurm.jobs().isEmpty());
                assertThat(fleet.hosts()).isEmpty();
                assertThat(fleet.api().attempts(job)).noneMatch(it -> it.outcome() == Outcome.LOST);
            }
        }
    }
}
