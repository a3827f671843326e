package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.schedule.Decisions;
import dev.ttfleet.coordinator.schedule.Demand;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import dev.ttfleet.coordinator.schedule.Scheduler;
import dev.ttfleet.coordinator.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * All that the coordinator decides, with no thread and no clock: the same calls, times and seed give the same result.
 *
 * <p>Calls change memory and the open transaction together; {@link #settle} schedules, commits, and only then answers
 * agents. After a {@link StoreException} memory is ahead of the disk, so the core must be thrown away and loaded anew.
 */
public final class EngineCore {

    private final Store store;
    private final Fleet fleet;
    private final Jobs jobs;
    private final Attempts attempts;
    private final Operators operators;
    private final Reservations reservations;
    private final HostReads reads;
    private final Syncs syncs;
    private final RoundTimer rounds = new RoundTimer();

    /** A lookup that someone must answer, away from this thread. */
    public record Question(JobId job, Lookup lookup) {}

    /** Loads whatever the store holds. Every {@code now} is of a steady clock. {@code onWall} turns one into the time to store or show. */
    public EngineCore(
            Store store,
            JobKinds kinds,
            Random random,
            Instant now,
            UnaryOperator<Instant> onWall,
            List<Watcher> watchers) {
        this.store = store;
        this.fleet = new Fleet(onWall);
        Runnable change = rounds::changed;
        jobs = new Jobs(store, kinds, fleet, random, change, watchers);
        attempts = new Attempts(store, fleet, jobs, rounds, watchers);
        operators = new Operators(store, fleet, random, change);
        reservations = new Reservations(store, fleet, operators, random, change);
        reads = new HostReads(fleet, random);
        syncs = new Syncs(store, fleet, attempts, operators, reads, change, watchers);
        syncs.load(now);
        operators.load();
        reservations.load(now);
        jobs.load(now);
        attempts.load(now);
        store.commit();
    }

    public Jobs jobs() {
        return jobs;
    }

    public Operators operators() {
        return operators;
    }

    public Reservations reservations() {
        return reservations;
    }

    public Census census(Instant now) {
        return Census.of(fleet, jobs, now);
    }

    public Store store() {
        return store;
    }

    public Instant onWall(Instant now) {
        return fleet.onWall(now);
    }

    HostReads reads() {
        return reads;
    }

    /** Takes an agent's request. The reply comes in this call or in a later {@link #settle}. */
    public void sync(SyncRequest request, Consumer<SyncReply> reply, Instant now) {
        syncs.take(request, reply, now);
    }

    public void answer(Question question, String json, Instant now) {
        String key = question.lookup().key();
        jobs.unended(question.job()).ifPresent(job -> {
            job.asked().remove(key);
            if (job.journal().addAnswer(key, json)) {
                jobs.tell(job, planner -> planner.learn(key, json), now);
            }
        });
    }

    public void cannotAnswer(Question question, String why, Instant now) {
        jobs.unended(question.job()).ifPresent(job -> jobs.fail(job, why, now));
    }

    /** How long it is until {@link #settle} will run a round. */
    public Duration untilRound(Instant now) {
        return rounds.untilDue(now);
    }

    /** Ends a batch of calls. To be called at least a few times a second. Returns the lookups that are new. */
    public List<Question> settle(Instant now) {
        syncs.age(now);
        reservations.expire(now);
        reads.route(now);
        List<Question> questions = new ArrayList<>();
        if (untilRound(now).isZero()) {
            rounds.begin(fleet.boardCount(), now);
            Scheduler.round(
                    fleet,
                    jobs.live().stream().filter(Job::isActive).map(Job::demand).toList(),
                    new Recorder(now),
                    now);
            attempts.withdrawUnwanted();
            for (Job job : jobs.live()) {
                if (job.isActive()) {
                    job.measurePace(now);
                    ask(job, questions, now);
                }
            }
        }
        syncs.replies().dropUnsent(now);
        store.commit();
        syncs.replies().answer(now);
        return questions;
    }

    private void ask(Job job, List<Question> questions, Instant now) {
        try {
            job.planner().lookups().stream()
                    .filter(lookup -> job.asked().add(lookup.key()))
                    .forEach(lookup -> questions.add(new Question(job.id(), lookup)));
        } catch (RuntimeException e) {
            jobs.broke(job, e, now);
        }
    }

    private final class Recorder implements Decisions {
        private final Instant now;

        Recorder(Instant now) {
            this.now = now;
        }

        @Override
        public void build(Demand demand, Host host, Tree tree, String treeKey) {
            attempts.assign(job(demand), host, treeKey, id -> new Assignment.OfBuild(id, tree), now);
        }

        @Override
        public void run(Demand demand, Host host, Unit unit, String treeKey, List<String> boards) {
            if (job(demand).journal().hasResult(unit.key())) {
                wantedTwice(demand, unit.key());
            }
            Assignment.Suspect suspect = demand.suspect(unit, treeKey, boards);
            attempts.assign(job(demand), host, treeKey, id -> new Assignment.OfUnit(id, unit, boards, suspect), now);
        }

        @Override
        public void settle(Demand demand, Observation observation) {
            if (!attempts.settle(job(demand), observation, now) && job(demand).isActive()) {
                wantedTwice(demand, observation.key());
            }
        }

        @Override
        public long newestPatch(String signature) {
            return store.patches().newest(signature);
        }

        @Override
        public void conclude(Demand demand, Conclusion conclusion) {
            jobs.conclude(job(demand), conclusion, now);
        }

        @Override
        public void broke(Demand demand, RuntimeException cause) {
            jobs.broke(job(demand), cause, now);
        }

        /** Such a unit would run for ever, as no further result of it can count. */
        private void wantedTwice(Demand demand, String key) {
            broke(demand, new IllegalStateException("the planner wants " + key + ", which has its result"));
        }

        private Job job(Demand demand) {
            return jobs.find(demand.job()).orElseThrow();
        }
    }
}
