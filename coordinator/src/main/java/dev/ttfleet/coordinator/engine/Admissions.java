package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.schedule.Demand;
import dev.ttfleet.coordinator.store.AttemptTable;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Journal;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings jobs into memory: a new one when it is submitted, and the stored ones after a restart. */
final class Admissions {
    private static final Logger LOG = LoggerFactory.getLogger(Admissions.class);

    private final Store store;
    private final Plans plans;
    private final Random random;
    private final List<Watcher> watchers;

    Admissions(Store store, JobKinds kinds, Random random, List<Watcher> watchers) {
        this.store = store;
        this.plans = new Plans(kinds);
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

    /** A job that is stored, and not in memory yet. */
    record Draft(JobId id, JobOrder order, Planner planner, JobStatus status) {}

    Job submit(JobOrder order, Instant now) {
        Draft draft = draft(order, random.nextLong(), now);
        try {
            return admit(draft.id(), order, draft.planner(), draft.status(), store.journal(draft.id()));
        } catch (RuntimeException e) {
            store.jobs().delete(draft.id());
            throw e;
        }
    }

    /** Stores a job that will get its parent's seed and journal. It is stored as failed until it {@link #arrived}, in case it never does. */
    Draft expect(JobOrder order, JobId parent, Instant now) {
        Draft heir = draft(order, store.jobs().ordered(parent).seed(), now);
        abandon(heir, "the coordinator stopped; ask again", now);
        return heir;
    }

    Job arrived(Draft heir, Journal read) {
        Job job = admit(heir.id(), heir.order(), heir.planner(), heir.status(), read);
        store.jobs().update(heir.status());
        store.jobs().reopen(heir.id());
        return job;
    }

    void abandon(Draft heir, String why, Instant now) {
        store.jobs().update(failed(heir.status(), "it did not get its parent's results: " + why, now));
        store.jobs().close(heir.id());
    }

    private Draft draft(JobOrder order, long seed, Instant now) {
        var ordered = new JobTable.Ordered(order, seed);
        Plans.Fresh fresh = plans.start(ordered);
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
                order.priority());
        store.jobs().add(id, ordered, status);
        return new Draft(id, order, fresh.planner(), status);
    }

    private Job load(JobStatus status, Instant now) {
        JobId id = JobId.of(status);
        JobTable.Ordered ordered = store.jobs().ordered(id);
        Planner planner = plans.start(ordered).planner();
        Job job = admit(id, ordered.order(), planner, status, store.journal(id).replay(planner, store));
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
                old.priority());
    }
}
