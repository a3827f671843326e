package dev.ttfleet.coordinator.upkeep;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.engine.Engine;
import dev.ttfleet.coordinator.engine.JobService;
import dev.ttfleet.coordinator.report.ReportFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each job's report files up to date, and closes a job once its final ones are on disk. */
final class ReportWriter {
    private static final Logger LOG = LoggerFactory.getLogger(ReportWriter.class);

    /** A large job's files are rewritten less often, so that rendering takes at most this fraction of the time. */
    private static final int REST_PER_RENDERING = 20;

    /** And so that it writes at most a megabyte in four seconds. */
    private static final int REST_NANOS_PER_BYTE = 4000;

    private static final long FAILED = -1;
    private static final long EARLIER_RUN = -2;

    private final Engine engine;
    private final ReportFiles files;
    private final Map<String, Written> written = new HashMap<>();

    private record Written(long revision, long notBeforeNanos) {}

    ReportWriter(Engine engine, ReportFiles files) {
        this.engine = engine;
        this.files = files;
    }

    /** Called by one thread, again and again. */
    void refresh() {
        for (JobStatus job :
                engine.decider().read((core, now) -> core.jobs().notClosed(now)).join()) {
            Written last = written.computeIfAbsent(job.id(), id -> new Written(EARLIER_RUN, System.nanoTime()));
            if ((job.state().ended() && last.revision() != FAILED)
                    || (last.revision() != job.revision() && System.nanoTime() - last.notBeforeNanos() >= 0)) {
                rewrite(job.id());
            }
        }
    }

    private void rewrite(String id) {
        long began = System.nanoTime();
        try {
            JobService.Snapshot snapshot = engine.snapshot(id).join();
            long bytes = files.save(snapshot.job(), Objects.requireNonNull(snapshot.report()));
            if (snapshot.job().state().ended()) {
                engine.decider().change((core, now) -> core.jobs().close(id));
                written.remove(id);
            } else {
                long now = System.nanoTime();
                written.put(
                        id,
                        new Written(
                                snapshot.job().revision(),
                                now + Math.max((now - began) * REST_PER_RENDERING, bytes * REST_NANOS_PER_BYTE)));
            }
        } catch (IOException | RuntimeException e) {
            // The job stays open, so its reports are still served from its planner.
            if (!Thread.currentThread().isInterrupted()) {
                LOG.error("The report files of job {} could not be written", id, e);
            }
            written.put(id, new Written(FAILED, System.nanoTime() + TimeUnit.MINUTES.toNanos(1)));
        }
    }
}
