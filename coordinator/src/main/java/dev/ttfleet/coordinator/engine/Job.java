package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.AttemptId;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.schedule.Demand;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.WaitingReason;
import dev.ttfleet.coordinator.store.Journal;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job in memory: from its submission until it has ended and its final reports are stored. */
final class Job {
    private final Demand demand;
    private final Journal journal;
    private final TimeLeft pace = new TimeLeft();
    private final Set<String> asked = new HashSet<>();
    private final Set<List<String>> treesOnHosts = new HashSet<>();
    private JobStatus stored;
    private long revision;
    private long lastAttempt;
    private long pacedAt = -1;

    Job(Demand demand, Journal journal, JobStatus stored, long lastAttempt) {
        this.demand = demand;
        this.journal = journal;
        this.stored = stored;
        // Above any revision that was shown before a restart, as each came from a journal entry or a stored change.
        this.revision = stored.state().ended() ? stored.revision() : stored.revision() + journal.entries();
        this.lastAttempt = lastAttempt;
    }

    JobId id() {
        return demand.job();
    }

    Demand demand() {
        return demand;
    }

    Journal journal() {
        return journal;
    }

    Planner planner() {
        return demand.planner();
    }

    JobState state() {
        return stored.state();
    }

    String kind() {
        return stored.kind();
    }

    Instant submitted() {
        return stored.submitted();
    }

    /** Notes that it needs a tree on a host, and says whether that is new. */
    boolean needs(String treeKey, String host) {
        return treesOnHosts.add(List.of(treeKey, host));
    }

    boolean isActive() {
        return state() == JobState.QUEUED || state() == JobState.RUNNING;
    }

    /** The keys of the lookups that are being answered. */
    Set<String> asked() {
        return asked;
    }

    AttemptId nextAttempt() {
        return new AttemptId(id(), ++lastAttempt);
    }

    void learnt() {
        revision++;
    }

    void measurePace(Instant now) {
        if (pacedAt != revision) {
            pacedAt = revision;
            pace.note(progress().done(), now);
        }
    }

    /** Moves to a state in which it has not ended, and returns what to store. */
    JobStatus become(JobState state) {
        pace.restart();
        revision++;
        stored = status(state, Json.word(state), null, null, null, null, 0);
        return stored;
    }

    /** Returns what to store. */
    JobStatus end(JobState state, String message, @Nullable String outcome, int exitCode, Instant now) {
        revision++;
        stored = status(state, message, outcome, exitCode, now, null, 0);
        return stored;
    }

    JobStatus status(Fleet fleet, Instant now) {
        if (state().ended()) {
            return stored;
        }
        int running = (int) fleet.hosts().stream()
                .flatMap(host -> host.attempts().stream())
                .filter(attempt -> attempt.id().job().equals(id()) && attempt.open() && attempt.mayBeRunning())
                .count();
        if (state() == JobState.PAUSED) {
            return status(
                    state(),
                    running == 0 ? "paused" : "paused; finishing what had started",
                    null,
                    null,
                    null,
                    null,
                    running);
        }
        Progress progress = progress();
        String message =
                asked.isEmpty() ? WaitingReason.of(demand, fleet, now).orElse(progress.stage()) : "reading the source";
        return status(state(), message, null, null, null, pace.secondsLeft(progress, now), running);
    }

    private JobStatus status(
            JobState state,
            String message,
            @Nullable String outcome,
            @Nullable Integer exitCode,
            @Nullable Instant ended,
            @Nullable Long secondsLeft,
            int running) {
        return new JobStatus(
                stored.id(),
                stored.kind(),
                stored.name(),
                stored.user(),
                state,
                message,
                outcome,
                exitCode,
                stored.submitted(),
                ended,
                progress(),
                secondsLeft,
                running,
                revision,
                stored.reportFiles(),
                stored.parent(),
                stored.action(),
                stored.priority());
    }

    /** A planner that has broken must not keep its job from being listed or ended. */
    private Progress progress() {
        try {
            return planner().progress();
        } catch (RuntimeException e) {
            return stored.progress();
        }
    }
}
