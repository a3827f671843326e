package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.Readers;
import dev.ttfleet.coordinator.store.ReportCutter;
import dev.ttfleet.coordinator.store.ReportTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renders reports away from the deciding thread: keeps each job's files up to date, and stores its final ones. */
final class ReportKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(ReportKeeper.class);

    /** A large job's files are rewritten less often, so that rendering takes at most this fraction of the time. */
    private static final int REST_PER_RENDERING = 20;

    /** And so that it writes at most a megabyte in four seconds. */
    private static final int REST_NANOS_PER_BYTE = 4000;

    private static final int PARTS_PER_COMMIT = 16;
    private static final long FAILED = -1;
    private static final long EARLIER_RUN = -2;

    private final DecidingThread decider;
    private final Readers readers;
    private final Path folder;
    private final Map<String, Written> written = new HashMap<>();

    private record Written(long revision, long notBeforeNanos) {}

    ReportKeeper(DecidingThread decider, Readers readers, Path folder) {
        this.decider = decider;
        this.readers = readers;
        this.folder = folder;
    }

    /** Called by one thread, again and again. */
    void refresh() {
        for (JobStatus job :
                decider.read((core, now) -> core.jobs().notClosed(now)).join()) {
            Written last = written.computeIfAbsent(job.id(), id -> written(job, EARLIER_RUN, 0));
            if ((job.state().ended() && last.revision() != FAILED)
                    || (last.revision() != job.revision() && System.nanoTime() - last.notBeforeNanos() >= 0)) {
                rewrite(job.id());
            }
        }
    }

    private void rewrite(String id) {
        long began = System.nanoTime();
        try {
            Reports reports = decider.read((core, now) -> Reports.of(core, id, readers, now))
                    .join();
            JobStatus job = reports.job();
            if (job.state().ended()) {
                store(reports);
                save(Reports.stored(job, readers));
                decider.change((core, now) -> core.jobs().close(id));
                written.remove(id);
            } else {
                save(reports);
                written.put(id, written(job, job.revision(), System.nanoTime() - began));
            }
        } catch (IOException | RuntimeException e) {
            // The job stays open in the store, so the next start tries again from its journal.
            if (!decider.closed()) {
                LOG.error("The report of job {} could not be made", id, e);
            }
            written.put(id, new Written(FAILED, System.nanoTime() + TimeUnit.MINUTES.toNanos(1)));
        }
    }

    private Written written(JobStatus job, long revision, long tookNanos) {
        long bytes = job.reportFiles().values().stream()
                .mapToLong(
                        name -> folder.resolve(job.id()).resolve(name).toFile().length())
                .sum();
        return new Written(
                revision, System.nanoTime() + Math.max(tookNanos * REST_PER_RENDERING, bytes * REST_NANOS_PER_BYTE));
    }

    /** In small commits, between which the deciding thread goes on. No request reads them until the job is closed. */
    private void store(Reports reports) throws IOException {
        JobId job = JobId.of(reports.job());
        List<Consumer<ReportTable>> changes = new ArrayList<>(List.of(table -> table.clear(job)));
        for (Map.Entry<String, AtomicFile.Content> report : reports.toStore().entrySet()) {
            String format = report.getKey();
            boolean hasRows = format.equals("json") || format.equals(StoredRendering.OVERVIEW_ROWS);
            try (var cutter = new ReportCutter(hasRows, part -> {
                changes.add(table -> table.add(job, format, part));
                if (changes.size() >= PARTS_PER_COMMIT) {
                    commit(changes);
                }
            })) {
                report.getValue().writeTo(cutter);
            }
        }
        commit(changes);
    }

    private void commit(List<Consumer<ReportTable>> changes) {
        decider.change((core, now) ->
                changes.forEach(change -> change.accept(core.store().reports())));
        changes.clear();
    }

    private void save(Reports reports) {
        reports.job().reportFiles().forEach((format, name) -> {
            Path file = folder.resolve(reports.job().id()).resolve(name);
            try {
                AtomicFile.write(file, reports.in(format)::writeTo);
            } catch (IOException e) {
                if (!decider.closed()) {
                    LOG.warn("Cannot write {}: {}", file, e.toString());
                }
            }
        });
    }
}
