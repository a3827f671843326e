package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.coordinator.job.JobId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Starts builds, during one round. A tree is built on one more host only while its waiting units outnumber the boards
 * of the hosts that have it or are building it.
 */
final class BuildPlacement {
    private final Fleet fleet;
    private final TreeHosts stock;
    private final Decisions decisions;
    private final Predicate<Host> wantsQuiet;
    private final Set<Host> withRoom = new HashSet<>();
    private final Set<Host> heldBack = new HashSet<>();

    BuildPlacement(Fleet fleet, TreeHosts stock, Decisions decisions, Predicate<Host> wantsQuiet) {
        this.fleet = fleet;
        this.stock = stock;
        this.decisions = decisions;
        this.wantsQuiet = wantsQuiet;
    }

    void place(List<Backlog> jobs, Instant now) {
        Map<JobId, Integer> building = new HashMap<>();
        for (Host host : fleet.hosts()) {
            host.builds().forEach(build -> building.merge(build.id().job(), 1, Integer::sum));
            if (host.takesWork() && host.hasBuildSlot()) {
                withRoom.add(host);
            }
        }
        Map<Backlog, Supply> supplies = new HashMap<>();
        FairShare.takeTurns(
                jobs,
                demand -> building.getOrDefault(demand.job(), 0),
                job -> supplies.computeIfAbsent(job, it -> new Supply(it, now)).startOne());
        fleet.hosts().forEach(host -> host.holdBuilds(heldBack.contains(host), now));
    }

    /** Matches one job's waiting units with the boards that will be able to run them. */
    private final class Supply {
        private final Backlog job;
        private final Instant now;
        private final Iterator<Candidates> waiting;
        private final Map<String, Boolean> lacked = new HashMap<>();
        private final Map<String, Set<Slot>> promised = new HashMap<>();

        Supply(Backlog job, Instant now) {
            this.job = job;
            this.now = now;
            this.waiting = job.waiting().iterator();
        }

        boolean startOne() {
            // Units with the same tree and boards share an iterator: a board that one skipped is of no use to the next.
            Map<Candidates.Reach, Iterator<Slot>> unpromised = new HashMap<>();
            Set<Candidates.Reach> withoutBuilder = new HashSet<>();
            while (!withRoom.isEmpty() && waiting.hasNext()) {
                Candidates candidates = waiting.next();
                if (lacked.computeIfAbsent(
                                candidates.treeKey(),
                                key -> job.hosts().stream().anyMatch(host -> couldBuild(host, key)))
                        && !promise(candidates, unpromised.computeIfAbsent(candidates.reach(), this::expecting))
                        && withoutBuilder.add(candidates.reach())
                        && start(candidates)) {
                    return true;
                }
            }
            return false;
        }

        private boolean start(Candidates candidates) {
            String treeKey = candidates.treeKey();
            Host host = candidates.choice().hosts().stream()
                    .filter(it ->
                            couldBuild(it, treeKey) && job.demand().times().fitsBuild(it, now) && !isHeldBack(it))
                    .min(Comparator.comparingDouble(it -> (double) it.attempts().size()
                            / Math.max(1, it.status().boards().size())))
                    .orElse(null);
            if (host == null) {
                return false;
            }
            decisions.build(job.demand(), host, candidates.unit().tree(), treeKey);
            stock.expect(treeKey, host);
            if (!host.hasBuildSlot()) {
                withRoom.remove(host);
            }
            promise(candidates, expecting(candidates.reach()));
            return true;
        }

        private Iterator<Slot> expecting(Candidates.Reach reach) {
            return reach.choice().on(stock.expecting(reach.treeKey())).iterator();
        }

        /** Sets a board aside for a unit, if one of these is not spoken for. */
        private boolean promise(Candidates candidates, Iterator<Slot> slots) {
            String treeKey = candidates.treeKey();
            Set<Slot> taken = promised.computeIfAbsent(treeKey, key -> new HashSet<>());
            while (slots.hasNext()) {
                Slot slot = slots.next();
                if (!taken.contains(slot)
                        && slot.expectsWork()
                        && slot.queue().stream()
                                .noneMatch(attempt -> attempt.treeKey().equals(treeKey))) {
                    // A host runs one exclusive unit at a time, however many boards it has.
                    taken.addAll(
                            candidates.unit().needs().exclusive().isEmpty()
                                    ? List.of(slot)
                                    : slot.host().slots());
                    return true;
                }
            }
            return false;
        }
    }

    private boolean couldBuild(Host host, String treeKey) {
        return withRoom.contains(host) && !stock.expecting(treeKey).contains(host);
    }

    private boolean isHeldBack(Host host) {
        if (wantsQuiet.test(host)) {
            heldBack.add(host);
        }
        return heldBack.contains(host);
    }
}
