package dev.ttfleet.coordinator.upkeep;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.coordinator.engine.DecidingThread;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.LogEviction;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.store.ServiceTime;
import dev.ttfleet.coordinator.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes old jobs, then old logs, then the sources that no job needs. Runs away from the deciding thread, and gives that only short steps. */
final class Eviction {
    private static final Logger LOG = LoggerFactory.getLogger(Eviction.class);
    private static final int ROWS_PER_COMMIT = 1000;

    /** A commit's id, or the end of a mirror's name. */
    private static final Pattern SOURCE_ID = Pattern.compile("\\b([0-9a-f]{40}|[0-9a-f]{12})\\b");

    private final DecidingThread decider;

    private final Sources sources;
    private final DataLayout data;
    private final Retention retention;
    private final LogEviction logs;
    private @Nullable Instant counted;
    private Instant sourcesDue = Instant.MIN;

    Eviction(DecidingThread decider, Sources sources, DataLayout data, Retention retention) {
        this.decider = decider;

        this.sources = sources;
        this.data = data;
        this.retention = retention;
        this.logs = new LogEviction(data.logs(), retention.logBytes());
    }

    void run() {
        Instant now = countTime();
        try {
            for (Optional<JobStatus> old = expired(); old.isPresent(); old = expired()) {
                delete(old.get());
            }
            List<JobStatus> live =
                    decider.read((core, at) -> core.jobs().notClosed(at)).join();
            logs.apply(live.stream().map(JobStatus::id).collect(Collectors.toSet()), Instant.now());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!now.isBefore(sourcesDue)) {
            sourcesDue = now.plus(retention.keepUnusedSources());
            sources.keepOnly(Store.reading(data, Eviction::sourcesNamedIn), retention.keepUnusedSources());
        }
    }

    private static Set<String> sourcesNamedIn(Store store) {
        var named = new HashSet<String>();
        store.jobs().scanSourceTexts(text -> SOURCE_ID.matcher(text).results().forEach(it -> named.add(it.group())));
        return named;
    }

    private Instant countTime() {
        Instant before = counted;
        Instant after = decider.call((core, now) -> {
                    var time = new ServiceTime(core.store());
                    if (before == null) {
                        time.addStop(core.onWall(now));
                    } else {
                        time.add(Duration.between(before, now), core.onWall(now));
                    }
                    return now;
                })
                .join();
        counted = after;
        return after;
    }

    private Optional<JobStatus> expired() {
        return decider.call((core, now) -> core.store().jobs().firstOlderThan(retention.keepJobs(), core.onWall(now)))
                .join();
    }

    private void delete(JobStatus job) throws IOException {
        LOG.info(
                "Deleting job {} ({}), which ended at {} and is older than --keep-jobs",
                job.id(),
                job.name(),
                job.ended());
        // The files go first: a job without them is evicted next time, but files without a job never would be.
        Folders.delete(data.logs().resolve("jobs").resolve(job.id()));
        Folders.delete(data.reportsOf(job.id()));
        boolean gone = false;
        while (!gone) {
            gone = decider.call((core, now) -> core.store().jobs().deleteSome(JobId.of(job), ROWS_PER_COMMIT))
                    .join();
        }
    }
}
