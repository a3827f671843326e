package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class BackupIT {
    private static final int POINTS = 40;

    @TempDir
    Path folder;

    /** Runs beyond so many keep their boards until the limit is raised. */
    private void letRunUpTo(int runs) throws IOException {
        AtomicFile.write(folder.resolve("limit"), (runs + "\n").getBytes(StandardCharsets.US_ASCII));
    }

    @Test
    void aSweepEndsWithEveryPointOnceThoughItsAgentsWereAheadOfTheBackup(Fleet fleet) throws IOException {
        Repository op = UntilizeStory.repository(folder.resolve("op"));
        op.write("test.sh", """
                #!/usr/bin/env bash
                source "$SIMULATED_HOST/device.sh"
                open_device
                compile_kernels kernels/compute.cpp
                echo "delayed by ${defined[NOP_COUNT]}."
                echo >>%1$s/begun
                turn=$(wc -l <%1$s/begun)
                while ((turn > $(<%1$s/limit))); do sleep 0.05; done
                """.formatted(folder)).commit("Say the count, and wait for its turn");
        letRunUpTo(12);
        String job = fleet.submit(
                JobText.sweep(op).with("test", "{command: ./test.sh, runs: 1}").sweepingMath("0-" + POINTS, "start"));
        // From here on, only the mirror has the commit.
        Folders.delete(op.folder());
        fleet.awaitJob(job, "its first points", it -> it.progress().done() >= 4);
        Path data = fleet.data(Fleet.COORDINATOR);
        Path archive = folder.resolve("fleet.tar.gz");
        fleet.ttfleet("backup", "--data", data, archive).exited(0);

        letRunUpTo(30);
        fleet.awaitJob(job, "points that the backup lacks", it -> it.progress().done() >= 20);
        String later = fleet.submit(JobText.sweep(UntilizeStory.repository(folder.resolve("later"))));
        long lastNumber = fleet.api().attempts(job).size();
        assertThat(fleet.ttfleet("restore", archive, "--data", data).exited(2).err())
                .contains("overwrites nothing");
        fleet.process(Fleet.COORDINATOR).close();
        fleet.ttfleet("restore", archive, "--data", fleet.data("restored")).exited(0);
        Files.move(data, fleet.data("lost"));
        Files.createSymbolicLink(data, fleet.data("restored"));
        // The agents meet the restored coordinator with results under numbers that it has never given out.
        letRunUpTo(1000);
        fleet.start(Fleet.COORDINATOR);

        Reports.assertClean(fleet.report(job), POINTS, 1);
        fleet.ttfleet("status", later).exited(2);
        List<AttemptView> attempts = fleet.api().attempts(job);
        assertThat(attempts).noneMatch(it -> it.number() == lastNumber);
        List<AttemptView> counted = attempts.stream()
                .filter(it -> it.counted() && String.valueOf(it.unit()).startsWith("math:start:"))
                .toList();
        assertThat(counted.stream().map(it -> String.valueOf(it.unit())))
                .hasSize(POINTS)
                .doesNotHaveDuplicates();
        for (AttemptView attempt : counted) {
            try (InputStream log = fleet.api().logFrom(job, attempt.number(), 0)) {
                assertThat(new String(log.readAllBytes(), StandardCharsets.UTF_8))
                        .containsOnlyOnce("delayed by ")
                        .contains(attempt.unit().replaceFirst("math:start:(\\d+).*", "delayed by $1."));
            }
        }
    }
}
