package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.schedule.Demand;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.store.StoreException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of jobs: submission, loading after a restart, pausing, ending. */
public final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final int NOT_DONE = Conclusion.Standing.FAILED.exitCode();

    private final Store store;
    private final Plans plans;
    private final Fleet fleet;
    private final Random random;
    private final Runnable changed;
    private final List<Watcher> watchers;
    private final NavigableMap<Long, Job> live = new TreeMap<>();

    Jobs(Store store, JobKinds kinds, Fleet fleet, Random random, Runnable changed, List<Watcher> watchers) {
        this.store = store;
        this.plans = new Plans(kinds);
        this.fleet = fleet;
        this.random = random;
        this.changed = changed;
        this.watchers = watchers;
    }

    /** A job's status and report at one moment, for another thread to render. */
    public record Snapshot(JobStatus status, Report report) {}

    void load(Instant now) {
        for (JobStatus status : store.jobs().notClosed()) {
            JobId id = JobId.parse(status.id()).orElseThrow();
            try {
                JobTable.Ordered ordered = store.jobs().ordered(id);
                Job job = admit(id, ordered, plans.start(ordered).planner(), status);
                store.attempts()
                        .faults(id)
                        .forEach(fault -> job.demand().setbacks().add(fault, now));
                for (String host : store.attempts().hostsWithResults(id)) {
                    job.demand().setbacks().workedOn(host);
                    job.demand().suspicions().waive();
                }
            } catch (StoreException e) {
                throw e;
            } catch (RuntimeException e) {
                LOG.error("Job {} cannot be loaded", id, e);
                live.remove(id.number());
                setAside(id, status, e, now);
            }
        }
    }

    private Job admit(JobId id, JobTable.Ordered ordered, Planner planner, JobStatus status) {
        long entries = store.journal().replay(id, planner);
        var job = new Job(
                new Demand(
                        id,
                        status.user(),
                        ordered.order().boards(),
                        planner,
                        ordered.order().priority()),
                status,
                entries,
                store.attempts().numberedUpTo(id));
        live.put(id.number(), job);
        changed.run();
        return job;
    }

    private void setAside(JobId id, JobStatus old, RuntimeException cause, Instant now) {
        if (!old.state().ended()) {
            store.jobs()
                    .update(new JobStatus(
                            old.id(),
                            old.kind(),
                            old.name(),
                            old.user(),
                            JobState.FAILED,
                            "its stored data is damaged: " + cause.getMessage(),
                            null,
                            NOT_DONE,
                            old.submitted(),
                            now,
                            old.progress(),
                            null,
                            0,
                            old.revision() + 1,
                            old.reportFiles(),
                            old.parent(),
                            old.priority()));
            store.jobs().find(id).ifPresent(ended -> watchers.forEach(it -> it.jobEnded(ended)));
        }
        store.jobs().close(id, Map.of());
    }

    public JobStatus submit(JobOrder order, Instant now) {
        JobId parent = order.inherits() ? idOf(Objects.requireNonNull(order.parent())) : null;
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
            store.journal().copy(parent, id);
        }
        try {
            return admit(id, ordered, fresh.planner(), status).status(fleet, now);
        } catch (RuntimeException e) {
            store.jobs().delete(id.text());
            throw e;
        }
    }

    public JobStatus status(String id, Instant now) {
        return current(stored(id), now);
    }

    public List<JobStatus> newest(int limit, Instant now) {
        return store.jobs().newest(limit).stream()
                .map(status -> current(status, now))
                .toList();
    }

    /** Those that have not ended, newest first. */
    public List<JobStatus> open(Instant now) {
        return live.descendingMap().values().stream()
                .filter(job -> !job.state().ended())
                .map(job -> job.status(fleet, now))
                .toList();
    }

    public JobStatus cancel(String id, Instant now) {
        find(idOf(id))
                .filter(job -> !job.state().ended())
                .ifPresent(job -> end(
                        job,
                        JobState.CANCELLED,
                        "Stopped on request; the report holds what was measured until then.",
                        null,
                        NOT_DONE,
                        now));
        return status(id, now);
    }

    public JobStatus pause(String id, Instant now) {
        Job job = notEnded(id, "paused");
        if (job.isActive()) {
            become(job, JobState.PAUSED);
        }
        return job.status(fleet, now);
    }

    public JobStatus resume(String id, Instant now) {
        Job job = notEnded(id, "resumed");
        if (job.state() == JobState.PAUSED) {
            become(job, store.attempts().lastNumber(job.id()) == 0 ? JobState.QUEUED : JobState.RUNNING);
        }
        return job.status(fleet, now);
    }

    /** Empty once the job's final reports are stored. */
    public Optional<Snapshot> snapshot(String id, Instant now) {
        return find(idOf(id))
                .map(job -> new Snapshot(job.status(fleet, now), job.planner().report()));
    }

    /** Stores an ended job's final reports, and lets go of its planner. */
    public void close(String id, Map<String, byte[]> gzippedReports) {
        JobId job = idOf(id);
        store.jobs().close(job, gzippedReports);
        live.remove(job.number());
    }

    /** The jobs whose final reports are not stored yet. */
    public List<JobStatus> notClosed(Instant now) {
        return live.values().stream().map(job -> job.status(fleet, now)).toList();
    }

    /** The whole id of a job that a user named. */
    JobId idOf(String id) {
        return JobId.parse(stored(id).id()).orElseThrow();
    }

    Optional<Job> find(JobId id) {
        return Optional.ofNullable(live.get(id.number())).filter(job -> job.id().equals(id));
    }

    /** Empty once the job has been evicted. */
    Optional<String> kindOf(JobId id) {
        return find(id).map(Job::kind).or(() -> store.jobs().find(id).map(JobStatus::kind));
    }

    /** A job that can still take results. */
    Optional<Job> unended(JobId id) {
        return find(id).filter(job -> !job.state().ended());
    }

    Collection<Job> live() {
        return live.values();
    }

    void become(Job job, JobState state) {
        store.jobs().update(job.become(state));
        changed.run();
    }

    void conclude(Job job, Conclusion conclusion, Instant now) {
        JobState state = conclusion.standing() == Conclusion.Standing.FAILED ? JobState.FAILED : JobState.FINISHED;
        end(
                job,
                state,
                conclusion.message(),
                conclusion.outcome(),
                conclusion.standing().exitCode(),
                now);
    }

    void fail(Job job, String message, Instant now) {
        if (!job.state().ended()) {
            end(job, JobState.FAILED, message, null, NOT_DONE, now);
        }
    }

    /** Fails a job whose planner threw. */
    void broke(Job job, RuntimeException cause, Instant now) {
        LOG.error("The planner of job {} failed", job.id(), cause);
        fail(job, "a fault in ttfleet ended this job; the coordinator's log has the details: " + cause, now);
    }

    /** Tells a planner something that is in its journal. */
    void tell(Job job, Consumer<Planner> news, Instant now) {
        job.learnt();
        changed.run();
        try {
            news.accept(job.planner());
        } catch (RuntimeException e) {
            broke(job, e, now);
        }
    }

    private void end(Job job, JobState state, String message, @Nullable String outcome, int exitCode, Instant now) {
        JobStatus ended = job.end(state, message, outcome, exitCode, now);
        store.jobs().update(ended);
        watchers.forEach(it -> it.jobEnded(ended));
        LOG.info("Job {} {}: {}", job.id(), Json.word(state), message);
        changed.run();
    }

    private Job notEnded(String id, String action) {
        JobStatus status = stored(id);
        return unended(idOf(id))
                .orElseThrow(() -> new ConflictException("job " + status.id() + " cannot be " + action
                        + ": it has ended as " + Json.word(status.state())));
    }

    private JobStatus stored(String id) {
        return JobId.parse(id)
                .flatMap(store.jobs()::find)
                .orElseThrow(() -> new NotFoundException("there is no job " + id + "; ttfleet jobs lists them"));
    }

    private JobStatus current(JobStatus stored, Instant now) {
        return JobId.parse(stored.id())
                .flatMap(this::find)
                .map(job -> job.status(fleet, now))
                .orElse(stored);
    }
}
