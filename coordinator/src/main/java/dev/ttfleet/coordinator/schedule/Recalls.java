package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Stop;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Asks for held units back where another job has the better claim to their place, during one round. A job that has
 * just come then waits for a running unit's end, and not for the held one's as well. Nothing that runs is stopped.
 */
final class Recalls {
    private final List<Backlog> jobs;
    private final UnitPlacement placement;
    private final Map<Demand, Set<Attempt>> held = new LinkedHashMap<>();
    private final Map<Attempt, Demand> owners = new HashMap<>();

    /** The places of held units that have been asked back already. */
    private final Set<Slot> opening = new LinkedHashSet<>();

    private final Map<Demand, Integer> byJob = new HashMap<>();
    private final Map<String, Integer> byUser = new HashMap<>();
    private final Map<Backlog, Iterator<Candidates>> waiting = new HashMap<>();

    private Recalls(List<Backlog> jobs, UnitPlacement placement) {
        this.jobs = jobs;
        this.placement = placement;
    }

    /** Call once every free place is filled. */
    static void forFairShare(List<Backlog> jobs, UnitPlacement placement) {
        if (jobs.size() > 1) {
            new Recalls(jobs, placement).run();
        }
    }

    private void run() {
        for (Backlog job : jobs) {
            add(job.demand(), job.demand().share());
            for (Attempt attempt : job.demand().underWay().values()) {
                if (attempt.mayBeRunning() || !attempt.slots().stream().allMatch(Slot::takesWork)) {
                    continue;
                }
                if (attempt.stop() == null) {
                    held.computeIfAbsent(job.demand(), it -> new LinkedHashSet<>())
                            .add(attempt);
                    owners.put(attempt, job.demand());
                } else {
                    open(attempt, job.demand());
                }
            }
        }
        FairShare.takeTurns(jobs, this::shareOf, this::claimOne);
    }

    /** A unit for several boards claims all their places, which are set aside for it as they open. */
    private boolean claimOne(Backlog job) {
        Demand claimant = job.demand();
        if (job.waiting().isEmpty()) {
            return false;
        }
        Map<Slot, Attempt> weaker = weakerThan(claimant);
        Set<Slot> offered = new LinkedHashSet<>(opening);
        if (claimant.filter().takesSeveral()) {
            offered.addAll(placement.free(1));
        }
        offered.addAll(weaker.keySet());
        var places = new FreeBoards(offered);
        Iterator<Candidates> units =
                waiting.computeIfAbsent(job, it -> it.waiting().iterator());
        while (!offered.isEmpty() && units.hasNext()) {
            Optional<List<Slot>> place = placement.pick(job, units.next(), places);
            if (place.isPresent()) {
                return claim(claimant, place.get(), weaker);
            }
        }
        return false;
    }

    private boolean claim(Demand claimant, List<Slot> place, Map<Slot, Attempt> weaker) {
        List<Attempt> recalled = place.stream()
                .map(weaker::get)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        int places = recalled.stream().mapToInt(it -> it.slots().size()).sum();
        if (!recalled.stream().allMatch(it -> places <= spare(Objects.requireNonNull(owners.get(it)), claimant))) {
            return false;
        }
        for (Attempt attempt : recalled) {
            attempt.withdraw(Stop.Urgency.IF_WAITING);
            Demand owner = Objects.requireNonNull(owners.get(attempt));
            Objects.requireNonNull(held.get(owner)).remove(attempt);
            open(attempt, owner);
        }
        place.forEach(opening::remove);
        add(claimant, place.size());
        return true;
    }

    /** The places that a job may take, the weakest claim first. */
    private Map<Slot, Attempt> weakerThan(Demand claimant) {
        Comparator<Demand> weakest = Comparator.comparingInt(Demand::priority)
                .thenComparingInt(owner -> -shareOfUser(owner))
                .thenComparingInt(owner -> -shareOf(owner));
        Map<Slot, Attempt> places = new LinkedHashMap<>();
        held.entrySet().stream().sorted(Map.Entry.comparingByKey(weakest)).forEach(owned -> {
            int spare = spare(owned.getKey(), claimant);
            for (Attempt attempt : owned.getValue()) {
                if (attempt.slots().size() <= spare) {
                    attempt.slots().forEach(slot -> places.put(slot, attempt));
                }
            }
        });
        return places;
    }

    /** How many places an owner yields. It keeps more than the claimant had, so that places do not swap back and forth. */
    private int spare(Demand owner, Demand claimant) {
        if (owner.priority() != claimant.priority()) {
            return owner.priority() < claimant.priority() ? Integer.MAX_VALUE : 0;
        }
        return owner.user().equals(claimant.user())
                ? shareOf(owner) - shareOf(claimant) - 1
                : shareOfUser(owner) - shareOfUser(claimant) - 1;
    }

    private void open(Attempt attempt, Demand owner) {
        opening.addAll(attempt.slots());
        add(owner, -attempt.slots().size());
    }

    private void add(Demand demand, int places) {
        byJob.merge(demand, places, Integer::sum);
        byUser.merge(demand.user(), places, Integer::sum);
    }

    private int shareOf(Demand demand) {
        return byJob.getOrDefault(demand, 0);
    }

    private int shareOfUser(Demand demand) {
        return byUser.getOrDefault(demand.user(), 0);
    }
}
