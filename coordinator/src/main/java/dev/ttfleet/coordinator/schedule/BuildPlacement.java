package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.coordinator.store.JobId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Starts builds, during one round. A tree is built on one more host only while its waiting units outnumber the boards
 * of the hosts that have it or are building it.
 */
final class BuildPlacement {
    private final Fleet fleet;
    private final Decisions decisions;
    private final Predicate<Host> wantsQuiet;
    private final Set<Host> heldBack = new HashSet<>();

    BuildPlacement(Fleet fleet, Decisions decisions, Predicate<Host> wantsQuiet) {
        this.fleet = fleet;
        this.decisions = decisions;
        this.wantsQuiet = wantsQuiet;
    }

    void place(List<Backlog> jobs, Instant now) {
        Map<JobId, Integer> building = new HashMap<>();
        fleet.hosts()
                .forEach(host ->
                        host.builds().forEach(build -> building.merge(build.id().job(), 1, Integer::sum)));
        Map<Backlog, Supply> supplies = new HashMap<>();
        FairShare.takeTurns(
                jobs,
                demand -> building.getOrDefault(demand.job(), 0),
                job -> supplies.computeIfAbsent(job, Supply::new).startOne());
        fleet.hosts().forEach(host -> host.holdBuilds(heldBack.contains(host), now));
    }

    /** Matches one job's waiting units with the boards that will be able to run them. */
    private final class Supply {
        private final Backlog job;
        private final Iterator<Candidates> waiting;
        private final Map<String, Set<Host>> lacking = new HashMap<>();
        private final Map<String, Set<Slot>> promised = new HashMap<>();

        Supply(Backlog job) {
            this.job = job;
            this.waiting = job.waiting().iterator();
        }

        boolean startOne() {
            // Until a build starts, a board that was of no use to one unit is of none to the next of the same reach.
            Map<Candidates.Reach, Iterator<Slot>> unpromised = new HashMap<>();
            Set<Candidates.Reach> withoutBuilder = new HashSet<>();
            while (waiting.hasNext()) {
                Candidates candidates = waiting.next();
                Set<Host> without = lacking.computeIfAbsent(candidates.treeKey(), this::hostsThatCouldBuild);
                Set<Slot> slots = candidates.choice().slots();
                if (without.isEmpty()
                        || promise(candidates, unpromised.computeIfAbsent(candidates.reach(), it -> slots.iterator()))
                        || !withoutBuilder.add(candidates.reach())) {
                    continue;
                }
                Optional<Host> host = slots.stream()
                        .map(Slot::host)
                        .distinct()
                        .filter(without::contains)
                        .filter(BuildPlacement.this::canBuildNow)
                        .min(Comparator.comparingDouble(
                                it -> (double) it.attempts().size()
                                        / Math.max(1, it.status().boards().size())));
                if (host.isPresent()) {
                    decisions.assign(
                            job.demand(), host.get(), candidates.unit().tree(), candidates.treeKey(), null, List.of());
                    without.remove(host.get());
                    promise(candidates, slots.iterator());
                    return true;
                }
            }
            return false;
        }

        private Set<Host> hostsThatCouldBuild(String treeKey) {
            return job.hosts().stream()
                    .filter(host -> host.takesWork() && !host.has(treeKey) && !host.isBuilding(treeKey))
                    .collect(Collectors.toCollection(HashSet::new));
        }

        /** Sets a board aside for a unit, if one that has its tree, or soon will, is not spoken for. */
        private boolean promise(Candidates candidates, Iterator<Slot> slots) {
            String treeKey = candidates.treeKey();
            Set<Slot> taken = promised.computeIfAbsent(treeKey, key -> new HashSet<>());
            while (slots.hasNext()) {
                Slot slot = slots.next();
                Host host = slot.host();
                if (!taken.contains(slot)
                        && slot.expectsWork()
                        && (host.has(treeKey) || host.isBuilding(treeKey))
                        && slot.queue().stream()
                                .noneMatch(attempt -> attempt.treeKey().equals(treeKey))) {
                    // A host runs one exclusive unit at a time, however many boards it has.
                    taken.addAll(candidates.unit().needs().exclusive().isEmpty() ? List.of(slot) : host.slots());
                    return true;
                }
            }
            return false;
        }
    }

    private boolean canBuildNow(Host host) {
        if (host.builds().count() >= host.status().maxBuilds()) {
            return false;
        }
        if (wantsQuiet.test(host)) {
            heldBack.add(host);
            return false;
        }
        return true;
    }
}
