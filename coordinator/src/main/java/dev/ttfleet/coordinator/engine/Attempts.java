package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.coordinator.job.AttemptId;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.schedule.Attempt;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import dev.ttfleet.coordinator.store.AttemptTable;
import dev.ttfleet.coordinator.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of attempts, in memory and on disk together: assigned, written off, opened again, finished. */
final class Attempts {
    private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);

    private final Store store;
    private final Fleet fleet;
    private final Jobs jobs;
    private final RoundTimer rounds;
    private final List<Watcher> watchers;

    Attempts(Store store, Fleet fleet, Jobs jobs, RoundTimer rounds, List<Watcher> watchers) {
        this.rounds = rounds;
        this.store = store;
        this.fleet = fleet;
        this.jobs = jobs;
        this.watchers = watchers;
    }

    void load(Instant now) {
        for (AttemptTable.Open stored : store.attempts().open()) {
            Assignment assignment;
            String treeKey;
            try {
                assignment = Json.read(stored.assignment(), Assignment.class);
                treeKey = assignment.tree().key();
            } catch (RuntimeException e) {
                LOG.warn("Attempt {} is damaged; its unit runs again", stored.id());
                store.attempts().writeOff(stored.id(), Outcome.RETURNED, "its stored assignment was damaged");
                store.attempts().forget(stored.id());
                continue;
            }
            Attempt attempt = fleet.host(stored.host()).add(stored.id(), assignment, treeKey);
            if (stored.writtenOff()) {
                attempt.writeOff(now);
            } else if (!attempt.isBuild()) {
                jobs.unended(stored.id().job()).ifPresent(job -> job.demand().onAssigned(attempt));
            }
        }
    }

    /** Stores a new attempt and gives it to a host. {@code withId} makes the assignment from the attempt's id. */
    void assign(Job job, Host host, String treeKey, Function<String, Assignment> withId, Instant now) {
        AttemptId id = job.nextAttempt();
        Assignment assignment = withId.apply(id.toString());
        store.attempts().add(id, host.name(), assignment, fleet.onWall(now));
        if (job.state() == JobState.QUEUED) {
            jobs.become(job, JobState.RUNNING);
            watchers.forEach(it -> it.jobStarted(Duration.between(job.submitted(), fleet.onWall(now))));
        }
        if (job.needs(treeKey, host.name())) {
            watchers.forEach(it -> it.treeNeeded(assignment instanceof Assignment.OfUnit));
        }
        Attempt attempt = host.add(id, assignment, treeKey);
        if (!attempt.isBuild()) {
            job.demand().onAssigned(attempt);
        }
    }

    /** Takes a host's result. One that comes twice changes nothing. */
    void finish(Host host, SyncRequest.Finished finished, Instant now) {
        Attempt attempt = host.attempt(finished.attempt()).orElse(null);
        if (attempt == null) {
            AttemptId.parse(finished.attempt())
                    .ifPresent(id -> store.attempts().finish(id, host.name(), finished.result(), false));
            return;
        }
        Job job = jobs.unended(attempt.id().job()).orElse(null);
        Result result = job == null ? finished.result() : job.demand().attribute(attempt, finished.result());
        host.remove(attempt);
        if (attempt.leftBoardIdle()) {
            rounds.ranDry();
        }
        ended(attempt, result);
        cachePatch(attempt, result, now);
        boolean counted = job != null && take(job, attempt, result, now);
        store.attempts().finish(attempt.id(), host.name(), result, counted);
    }

    private void ended(Attempt attempt, Result result) {
        if (attempt.isBuild()) {
            watchers.forEach(it -> it.buildEnded(result));
        } else {
            jobs.kindOf(attempt.id().job()).ifPresent(kind -> watchers.forEach(it -> it.unitEnded(kind, result)));
        }
    }

    /** A fixer's patch is kept even if its job has ended. */
    private void cachePatch(Attempt attempt, Result result, Instant now) {
        Repair repair = attempt.assignment().tree().repair();
        Breakage broken = result.breakage();
        if (repair != null
                && broken != null
                && broken.fix() != null
                && broken.fix().patch() != null) {
            store.patches()
                    .add(
                            PatchView.Origin.FIXER,
                            attempt.id().toString(),
                            fleet.onWall(now),
                            repair.signature(),
                            repair.site().commit(),
                            broken.errors(),
                            broken.fix().patch());
        }
    }

    private boolean take(Job job, Attempt attempt, Result result, Instant now) {
        if (attempt.isBuild()) {
            judgeBuild(job, attempt, result);
            return false;
        }
        Optional<Observation> observation = job.demand().onResult(attempt, result, job.journal()::hasResult, now);
        return observation.isPresent() && settle(job, observation.get(), now);
    }

    /** Makes a result count, unless its unit has one. */
    boolean settle(Job job, Observation observation, Instant now) {
        if (job.state().ended() || !job.journal().addResult(observation)) {
            return false;
        }
        job.demand().onSettled(observation.key());
        jobs.tell(job, planner -> planner.observe(observation), now);
        return true;
    }

    /** Frees the units of a host that died or fell silent. Only those that had started can be the cause. */
    void lose(List<Attempt> attempts, String reason, Instant now) {
        List<Attempt> started = attempts.stream().filter(Attempt::mayBeRunning).toList();
        attempts.forEach(
                attempt -> writeOff(attempt, started.contains(attempt) ? Outcome.LOST : Outcome.RETURNED, reason, now));
    }

    void writeOff(Attempt attempt, Outcome outcome, String reason, Instant now) {
        attempt.writeOff(now);
        store.attempts().writeOff(attempt.id(), outcome, reason);
        Result result = Result.without(outcome, reason, now);
        ended(attempt, result);
        jobs.unended(attempt.id().job()).ifPresent(job -> {
            if (attempt.isBuild()) {
                judgeBuild(job, attempt, result);
            } else {
                job.demand().onLost(attempt, result, job.journal()::hasResult, now);
            }
        });
    }

    /** A host has come back with an attempt that was written off. It goes on if it is still the only one. */
    void reclaim(Attempt attempt, boolean running) {
        Job job = jobs.unended(attempt.id().job()).orElse(null);
        if (job == null ? attempt.isBuild() : job.demand().onReclaimed(attempt, job.journal()::hasResult)) {
            attempt.reopen(running);
            store.attempts().writeOff(attempt.id(), null, null);
        } else {
            attempt.withdraw(Stop.Urgency.SOON);
        }
    }

    /** Its host will never answer for it. */
    void forget(Attempt attempt) {
        attempt.host().remove(attempt);
        store.attempts().forget(attempt.id());
    }

    /** Withdraws the units of jobs that are paused or over. The scheduler sees to their builds, which others may need. */
    void withdrawUnwanted() {
        for (Host host : fleet.hosts()) {
            for (Attempt attempt : host.attempts()) {
                if (attempt.isBuild()) {
                    continue;
                }
                JobState state = jobs.find(attempt.id().job()).map(Job::state).orElse(JobState.FINISHED);
                switch (state) {
                    case PAUSED -> attempt.withdraw(Stop.Urgency.IF_WAITING);
                    case CANCELLED -> attempt.withdraw(Stop.Urgency.NOW);
                    case FINISHED, FAILED -> attempt.withdraw(Stop.Urgency.SOON);
                    case QUEUED, RUNNING -> {}
                }
            }
        }
    }

    private void judgeBuild(Job job, Attempt build, Result result) {
        if (job.demand().onBuildEnded(build, result)) {
            store.attempts().judge(build.id(), build.treeKey());
        }
    }
}
