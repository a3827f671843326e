package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.schedule.Demand;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Journal;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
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

    /**
     * Stores a new job.
     *
     * @param parent the job whose seed and journal it starts with
     */
    Job submit(JobOrder order, @Nullable JobId parent, Instant now) {
        var ordered = new JobTable.Ordered(
                order,
                parent == null
                        ? random.nextLong()
                        : store.jobs().ordered(parent).seed());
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
        if (parent != null) {
            store.journal(id).inherit(parent);
        }
        try {
            return admit(id, order, fresh.planner(), status);
        } catch (RuntimeException e) {
            store.jobs().delete(id);
            throw e;
        }
    }

    private Job load(JobStatus status, Instant now) {
        JobId id = JobId.of(status);
        JobTable.Ordered ordered = store.jobs().ordered(id);
        Job job = admit(id, ordered.order(), plans.start(ordered).planner(), status);
        Demand demand = job.demand();
        store.attempts().faults(id).forEach(fault -> demand.setbacks().add(fault, now));
        store.attempts().judgedBuilds(id, now).forEach(demand.builds()::recall);
        for (String host : job.journal().hostsWithResults()) {
            demand.setbacks().workedOn(host);
            demand.suspicions().waive();
        }
        return job;
    }

    private Job admit(JobId id, JobOrder order, Planner planner, JobStatus status) {
        Journal journal = store.journal(id);
        journal.resume(planner);
        var demand = new Demand(id, status.user(), order.boards(), planner, order.priority());
        return new Job(demand, journal, status, store.attempts().numberedUpTo(id));
    }

    private void setAside(JobStatus old, RuntimeException cause, Instant now) {
        if (!old.state().ended()) {
            var failed = new JobStatus(
                    old.id(),
                    old.kind(),
                    old.name(),
                    old.user(),
                    JobState.FAILED,
                    "its stored data is damaged: " + cause.getMessage(),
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
            store.jobs().update(failed);
            watchers.forEach(it -> it.jobEnded(failed));
        }
        store.reports().clear(JobId.of(old));
        store.jobs().close(JobId.of(old));
    }
}
