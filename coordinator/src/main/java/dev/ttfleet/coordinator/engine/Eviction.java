package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.LogEviction;
import dev.ttfleet.coordinator.store.Retention;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Deletes old jobs, and then old logs. Runs away from the deciding thread, and gives that only short steps. */
final class Eviction {
    private static final int ROWS_PER_COMMIT = 1000;

    private final DecidingThread decider;
    private final Path data;
    private final Retention retention;
    private final LogEviction logs;

    Eviction(DecidingThread decider, Path data, Retention retention) {
        this.decider = decider;
        this.data = data;
        this.retention = retention;
        this.logs = new LogEviction(data.resolve("logs"), retention.logBytes());
    }

    void run() {
        try {
            for (Optional<JobId> old = expired(); old.isPresent(); old = expired()) {
                delete(old.get());
            }
            List<JobStatus> live =
                    decider.read((core, now) -> core.jobs().notClosed(now)).join();
            logs.apply(live.stream().map(JobStatus::id).collect(Collectors.toSet()), Instant.now());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<JobId> expired() {
        return decider.call((core, now) -> core.store().jobs().firstClosedBefore(now.minus(retention.keepJobs())))
                .join();
    }

    private void delete(JobId job) throws IOException {
        // The files go first: a job without them is evicted next time, but files without a job never would be.
        Folders.delete(data.resolve("logs/jobs").resolve(job.text()));
        Folders.delete(data.resolve("reports").resolve(job.text()));
        boolean gone = false;
        while (!gone) {
            gone = decider.call((core, now) -> core.store().jobs().deleteSome(job, ROWS_PER_COMMIT))
                    .join();
        }
    }
}
