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

    /** A job that is not stored yet. Its planner has been fed {@code inherited}, its parent's journal. */
    record Draft(
            JobTable.Ordered ordered,
            Planner planner,
            Map<String, String> reportFiles,
            @Nullable Journal inherited) {}

    /** Any thread may call, since a long journal must not hold up the deciding one. */
    static Draft draft(JobKinds kinds, JobTable.Ordered ordered, @Nullable Journal parent) {
        String kind = ordered.order().kind();
        return draft(
                kinds.find(kind).orElseThrow(() -> new IllegalStateException("this release has no job kind " + kind)),
                ordered,
                parent);
    }

    private static <P> Draft draft(JobKind<P> kind, JobTable.Ordered ordered, @Nullable Journal parent) {
        P plan = Json.read(ordered.order().plan(), kind.planType());
        Planner planner = kind.planner(plan, ordered.seed());
        return new Draft(
                ordered,
                planner,
                Report.withHtml(kind.reportFiles(plan)),
                parent == null ? null : parent.replay(planner));
    }

    Draft draft(JobOrder order) {
        return draft(kinds, new JobTable.Ordered(order, random.nextLong()), null);
    }

    Job submit(Draft fresh, Instant now) {
        JobOrder order = fresh.ordered().order();
        if (fresh.inherited() != null
                && store.jobs().isEvicted(fresh.inherited().job())) {
            throw new ConflictException(
                    "job " + order.parent() + " was deleted meanwhile, being older than --keep-jobs");
        }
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
        store.jobs().add(id, fresh.ordered(), status);
        return admit(
                id,
                order,
                fresh.planner(),
                status,
                fresh.inherited() == null
                        ? store.journal(id)
                        : store.journal(id).copyOf(fresh.inherited()));
    }

    private Job load(JobStatus status, Instant now) {
        JobId id = JobId.of(status);
        JobTable.Ordered ordered = store.jobs().ordered(id);
        Planner planner = draft(kinds, ordered, null).planner();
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
