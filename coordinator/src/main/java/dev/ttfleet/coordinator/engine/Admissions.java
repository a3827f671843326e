package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.schedule.Demand;
import dev.ttfleet.coordinator.store.AttemptTable;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Journal;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings jobs into memory: a new one when it is submitted, and the stored ones after a restart. */
final class Admissions {
    private static final Logger LOG = LoggerFactory.getLogger(Admissions.class);

    private final Store store;
    private final JobKinds kinds;
    private final Random random;
    private final List<Watcher> watchers;

    Admissions(Store store, JobKinds kinds, Random random, List<Watcher> watchers) {
        this.store = store;
        this.kinds = kinds;
        this.random = random;
        this.watchers = watchers;
    }

    /** A job whose stored data is damaged fails, and is left out. */
    List<Job> load(Instant now) {
        List<Job> loaded = new ArrayList<>();
        for (JobStatus status : store.jobs().notClosed()) {
            try {
                loaded.add(load(status, now));
            } catch (StoreException e) {
                throw e;
            } catch (RuntimeException e) {
                LOG.error("Job {} cannot be loaded", status.id(), e);
                setAside(status, e, now);
            }
        }
        return loaded;
    }

    /** With a {@code parent}, the job starts with that job's seed and journal. */
    Job submit(JobOrder order, @Nullable JobId parent, Instant now) {
        if (parent != null && store.jobs().isEvicted(parent)) {
            throw new ConflictException("job " + parent + " was deleted meanwhile, being older than --keep-jobs");
        }
        var ordered = new JobTable.Ordered(
                order,
                parent == null
                        ? random.nextLong()
                        : store.jobs().ordered(parent).seed());
        Fresh fresh = start(ordered);
        JobId id = store.jobs().nextId(random);
        var status = new JobStatus(
                id.text(),
                order.kind(),
                order.name(),
                order.user(),
                JobState.QUEUED,
                "queued",
                null,
                null,
                now,
                null,
                fresh.planner().progress(),
                null,
                0,
                0,
                fresh.reportFiles(),
                order.parent(),
                order.action(),
                order.priority());
        store.jobs().add(id, ordered, status);
        try {
            Journal journal = store.journal(id);
            if (parent != null) {
                journal.copyFrom(parent);
            }
            return admit(id, order, fresh.planner(), status, journal.replay(fresh.planner()));
        } catch (RuntimeException e) {
            store.jobs().delete(id);
            throw e;
        }
    }

    /** A planner that knows nothing yet, and the names of its job's report files. */
    private record Fresh(Planner planner, Map<String, String> reportFiles) {}

    private Fresh start(JobTable.Ordered ordered) {
        String kind = ordered.order().kind();
        return start(
                kinds.find(kind).orElseThrow(() -> new IllegalStateException("this release has no job kind " + kind)),
                ordered);
    }

    private static <P> Fresh start(JobKind<P> kind, JobTable.Ordered ordered) {
        P plan = Json.read(ordered.order().plan(), kind.planType());
        return new Fresh(kind.planner(plan, ordered.seed()), Report.withHtml(kind.reportFiles(plan)));
    }

    private Job load(JobStatus status, Instant now) {
        JobId id = JobId.of(status);
        JobTable.Ordered ordered = store.jobs().ordered(id);
        Planner planner = start(ordered).planner();
        Job job = admit(id, ordered.order(), planner, status, store.journal(id).replay(planner));
        AttemptTable past = store.attempts();
        job.demand()
                .onRestart(
                        past.faults(id),
                        past.judgedBuilds(id, now),
                        job.journal().hostsWithResults(),
                        now);
        return job;
    }

    private Job admit(JobId id, JobOrder order, Planner planner, JobStatus status, Journal journal) {

        var demand = new Demand(id, status.user(), order.boards(), planner, order.priority());
        return new Job(demand, journal, status, store.attempts().numberedUpTo(id));
    }

    private void setAside(JobStatus old, RuntimeException cause, Instant now) {
        if (!old.state().ended()) {
            JobStatus failed = failed(old, "its stored data is damaged: " + cause.getMessage(), now);
            store.jobs().update(failed);
            watchers.forEach(it -> it.jobEnded(failed));
        }

        store.jobs().close(JobId.of(old));
    }

    private static JobStatus failed(JobStatus old, String message, Instant now) {
        return new JobStatus(
                old.id(),
                old.kind(),
                old.name(),
                old.user(),
                JobState.FAILED,
                message,
                null,
                Conclusion.Standing.FAILED.exitCode(),
                old.submitted(),
                now,
                old.progress(),
                null,
                0,
                old.revision() + 1,
                old.reportFiles(),
                old.parent(),
                old.action(),
                old.priority());
    }
}
