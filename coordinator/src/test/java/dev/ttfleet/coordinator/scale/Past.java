package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Store;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** What a coordinator gathers over a year, put straight into its data folder. */
final class Past {
    private static final long LONG_LOG = 100_000;

    private Past() {}

    /** Ended jobs, each with a report and a log. */
    static void storeJobs(Path data, long count) throws IOException {
        var order = new JobOrder("sweep", "nightly", "ci", "", "{}", BoardFilter.ANY, null, null, false, 0, Map.of());
        var random = new Random(1);
        try (Database database = Database.open(new DataLayout(data).database())) {
            var store = new Store(database);
            for (long number = 0; number < count; number++) {
                JobId id = store.jobs().nextId(random);
                var status = new JobStatus(
                        id.text(),
                        order.kind(),
                        order.name(),
                        order.user(),
                        JobState.FINISHED,
                        "Nothing reproduced.",
                        "nothing-reproduced",
                        0,
                        Instant.now(),
                        Instant.now(),
                        new Progress(500, 500, "points", "", List.of()),
                        null,
                        0,
                        500,
                        Map.of("md", "perturb_report.md"),
                        null,
                        null,
                        0);
                store.jobs().add(id, new JobTable.Ordered(order, 1), status);
                store.jobs().update(status);
                AtomicFile.write(
                        new DataLayout(data).reportsOf(id.text()).resolve("perturb_report.md"),
                        status.message().getBytes(StandardCharsets.UTF_8));
                store.jobs().close(id);
                writeLog(data, id + ".1", 1);
            }
            store.commit();
        }
    }

    /** Returns its size, which is at least what was asked for. */
    static long writeLog(Path data, String attempt, long bytes) throws IOException {
        Path file = data.resolve("logs").resolve(LogId.ofAttempt(attempt).path());
        byte[] lines = "2026-01-31T09:30:00.123Z [1234/5678] Building CXX object tt_metal/impl/program.cpp.o\n"
                .repeat(bytes > LONG_LOG ? 1000 : 1)
                .getBytes(StandardCharsets.UTF_8);
        Files.createDirectories(file.getParent());
        try (var out = new FileOutputStream(file.toFile())) {
            for (long written = 0; written < bytes; written += lines.length) {
                out.write(lines);
            }
            if (bytes > LONG_LOG) {
                // A real one arrives over minutes. Left in the page cache, this one would hold up the commits that come
                // next.
                out.getFD().sync();
            }
        }
        return Files.size(file);
    }
}
