package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.coordinator.job.Observation;
import java.time.Instant;
import java.util.HashSet;
import java.util.ListIterator;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Decides, during one round, which of the trees that have a fixer may be built, and where. The fleet runs one fixer for
 * an error at a time. That rests on the open attempts and the patch cache alone, so it outlives a restart, and a job
 * that ends leaves no claim behind.
 */
final class Repairs {

    private final ToLongFunction<String> newestPatch;
    private final Instant now;
    private final Set<String> spokenFor = new HashSet<>();

    Repairs(Fleet fleet, ToLongFunction<String> newestPatch, Instant now) {

        this.newestPatch = newestPatch;
        this.now = now;
        fleet.hosts().stream()
                .filter(Host::holdsLease)
                .flatMap(Host::builds)
                .flatMap(build -> Stream.ofNullable(build.assignment().tree().repair()))
                .forEach(repair -> spokenFor.add(repair.signature()));
    }

    void admit(Backlog job) {
        for (ListIterator<Candidates> waiting = job.waiting().listIterator(); waiting.hasNext(); ) {
            Candidates candidates = waiting.next();
            Repair repair = candidates.unit().tree().repair();
            if (repair != null) {
                Choice slots = slotsFor(job, candidates, repair);
                if (slots.isEmpty()) {
                    waiting.remove();
                } else {
                    waiting.set(new Candidates(candidates.unit(), candidates.treeKey(), slots));
                }
            }
        }
    }

    private Choice slotsFor(Backlog job, Candidates candidates, Repair repair) {
        Choice built = where(candidates, host -> host.has(candidates.treeKey()));
        if (!built.isEmpty() || spokenFor.contains(repair.signature())) {
            return built;
        }
        if (newestPatch.applyAsLong(repair.signature()) > repair.newestPatch()) {
            return callOff(job, candidates, Repair.SUPERSEDED);
        }
        if (job.hosts().stream().noneMatch(host -> host.status().allowFixer())) {
            return callOff(
                    job, candidates, "none of the job's hosts has allow_fixer: true, so it goes on without its fixer");
        }
        Choice allowed = where(candidates, host -> host.status().allowFixer());
        if (allowed.isEmpty()) {
            return callOff(job, candidates, "the hosts that allow a fixer could not prepare its tree");
        }
        spokenFor.add(repair.signature());
        return allowed;
    }

    private static Choice where(Candidates candidates, Predicate<Host> test) {
        return candidates.choice().where(slot -> test.test(slot.host()));
    }

    private Choice callOff(Backlog job, Candidates candidates, String why) {
        job.hopeless()
                .add(new Observation(
                        candidates.unit().key(), "", null, Result.without(Outcome.UNTESTABLE, why, now), null));
        return Choice.NONE;
    }
}
