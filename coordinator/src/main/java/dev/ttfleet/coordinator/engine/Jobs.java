package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs in memory and their life: queued, running or paused, ended, and closed once their reports are stored. */
public final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final int NOT_DONE = Conclusion.Standing.FAILED.exitCode();

    private final Store store;
    private final Admissions admissions;
    private final Fleet fleet;

    private final Runnable changed;
    private final List<Watcher> watchers;
    private final NavigableMap<Long, Job> live = new TreeMap<>();

    Jobs(Store store, JobKinds kinds, Fleet fleet, Random random, Runnable changed, List<Watcher> watchers) {
        this.store = store;
        this.admissions = new Admissions(store, kinds, random, watchers);
        this.fleet = fleet;

        this.changed = changed;
        this.watchers = watchers;
    }

    void load(Instant now) {
        for (Job job : admissions.load(now)) {
            add(job);
            store.attempts()
                    .firstUnitAssigned(job.id())
                    .ifPresent(wall -> job.demand().beganAt(now.minus(Duration.between(wall, fleet.onWall(now)))));
        }
    }

    public JobStatus submit(JobOrder order, Instant now) {
        return submit(admissions.draft(order), now);
    }

    JobStatus submit(Admissions.Draft draft, Instant now) {
        Job job = admissions.submit(draft, fleet.onWall(now));
        add(job);
        return job.status(fleet, now);
    }

    private void add(Job job) {
        live.put(job.id().number(), job);
        changed.run();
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

    /** Empty once the job is closed. */
    Optional<Report> report(String id) {
        return find(idOf(id)).map(job -> job.planner().report());
    }

    /** Lets go of the planner of an ended job whose reports are stored. */
    public void close(String id) {
        JobId job = idOf(id);
        store.jobs().close(job);
        live.remove(job.number());
    }

    /** The jobs whose final reports are not stored yet. */
    public List<JobStatus> notClosed(Instant now) {
        return live.values().stream().map(job -> job.status(fleet, now)).toList();
    }

    /** The whole id of a job that a user named. */
    JobId idOf(String id) {
        return JobId.of(stored(id));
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
        JobStatus ended = job.end(state, message + lackingEvidence(job), outcome, exitCode, fleet.onWall(now));
        store.jobs().update(ended);
        if (state != JobState.FAILED) {
            job.planner().carryover().forEach((key, value) -> store.carryover().put(job.id(), key, Json.text(value)));
        }
        watchers.forEach(it -> it.jobEnded(ended));
        LOG.info("Job {} {}: {}", job.id(), Json.word(state), message);
        changed.run();
    }

    private String lackingEvidence(Job job) {
        List<String> gaps = store.attempts().lackingEvidence(job.id());
        return gaps.isEmpty()
                ? ""
                : " (Evidence was missing from " + Nouns.count(gaps.size(), "result") + ". " + gaps.get(0) + ".)";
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

    JobStatus current(JobStatus stored, Instant now) {
        return JobId.parse(stored.id())
                .flatMap(this::find)
                .map(job -> job.status(fleet, now))
                .orElse(stored);
    }
}
