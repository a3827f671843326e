package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Unit;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts waiting units on boards, during one round. */
final class UnitPlacement {
    /** How long units that want a quiet host may keep a build waiting before it gets its turn. */
    static final Duration QUIET_TURN = Duration.ofMinutes(5);

    private final List<Backlog> jobs;
    private final List<Slot> usable;
    private final TreeHosts stock;
    private final Decisions decisions;
    private final Instant now;
    private final Map<Slot, Demand> kept = new HashMap<>();
    private final Set<Host> wantedQuiet = new HashSet<>();

    UnitPlacement(List<Backlog> jobs, List<Slot> usable, TreeHosts stock, Decisions decisions, Instant now) {
        this.stock = stock;
        this.jobs = jobs;
        this.usable = usable;
        this.decisions = decisions;
        this.now = now;
        for (Slot slot : usable) {
            slot.keptFor(now)
                    .flatMap(id -> jobs.stream()
                            .map(Backlog::demand)
                            .filter(it -> it.job().equals(id))
                            .findFirst())
                    .ifPresent(holder -> kept.put(slot, holder));
        }
    }

    /** Gives a unit to each board that has no more than this many. */
    void fill(int load) {
        var free = new FreeBoards(free(load));
        Map<Backlog, Iterator<Candidates>> places = new HashMap<>();
        FairShare.takeTurns(jobs, Demand::share, job -> {
            Iterator<Candidates> waiting =
                    places.computeIfAbsent(job, it -> it.waiting().iterator());
            while (!free.isEmpty() && waiting.hasNext()) {
                Candidates candidates = waiting.next();
                Optional<List<Slot>> gang = pick(job, candidates, free);
                if (gang.isPresent()) {
                    waiting.remove();
                    free.take(gang.get());
                    job.demand().served(now);
                    List<String> boards = gang.get().stream().map(Slot::id).toList();
                    decisions.run(
                            job.demand(), gang.get().get(0).host(), candidates.unit(), candidates.treeKey(), boards);
                    return true;
                }
                if (load > 0 && setAside(job, candidates, free)) {
                    return false;
                }
            }
            return false;
        });
    }

    /** Keeps other jobs off a gang's free places, since otherwise all its boards would never be free at once. */
    private boolean setAside(Backlog job, Candidates candidates, FreeBoards free) {
        if (!job.demand().filter().takesSeveral()) {
            return false;
        }
        Optional<List<Slot>> nearest = candidates.choice().slots().stream()
                .filter(first -> first.host().has(candidates.treeKey()))
                .map(job::gangOf)
                .filter(gang -> gang.size() > 1 && gang.stream().allMatch(Slot::takesWork))
                .min(Comparator.comparingLong(
                        gang -> gang.stream().filter(slot -> !free.has(slot)).count()));
        nearest.ifPresent(free::take);
        return nearest.isPresent();
    }

    /** Asks for units back from the boards that hold them as their next, where an idle board could run them now. */
    void recallForIdleBoards() {
        var idle = new FreeBoards(free(0));
        for (Backlog job : jobs) {
            for (Attempt attempt : job.demand().underWay().values()) {
                if (idle.isEmpty()) {
                    return;
                }
                if (!attempt.mayBeRunning()) {
                    job.alternatives(attempt)
                            .flatMap(candidates -> pick(job, candidates, idle))
                            .ifPresent(gang -> {
                                idle.take(gang);
                                attempt.withdraw(Stop.Urgency.IF_WAITING);
                            });
                }
            }
        }
    }

    /** Whether a host runs a unit that wants it quiet, or one is waiting for its builds to end. */
    boolean wantsQuiet(Host host) {
        return wantedQuiet.contains(host)
                || host.holdsUnit(attempt -> attempt.unit().needs().quiet());
    }

    Set<Slot> free(int load) {
        return usable.stream()
                .filter(slot -> slot.takesWork() && slot.load() <= load)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The first of these boards that can take a unit, with the rest of its gang. */
    Optional<List<Slot>> pick(Backlog job, Candidates candidates, FreeBoards free) {
        return free.first(
                job,
                candidates,
                stock.having(candidates.treeKey()),
                slot -> isOpenTo(job.demand(), slot)
                        && job.demand().times().fitsUnit(slot, now)
                        && fits(job.demand(), candidates.unit(), slot.host()));
    }

    private boolean isOpenTo(Demand demand, Slot slot) {
        Demand holder = kept.getOrDefault(slot, demand);
        return holder.equals(demand) || holder.priority() < demand.priority();
    }

    private boolean wasLost(Attempt attempt) {
        return jobs.stream()
                .map(Backlog::demand)
                .anyMatch(demand -> demand.job().equals(attempt.id().job())
                        && demand.setbacks().wasLost(attempt.unit().key()));
    }

    private boolean fits(Demand demand, Unit unit, Host host) {
        List<String> exclusive = unit.needs().exclusive();
        if (!exclusive.isEmpty()
                && host.holdsUnit(other ->
                        !Collections.disjoint(exclusive, other.unit().needs().exclusive()))) {
            return false;
        }
        if (demand.setbacks().wasLost(unit.key()) && host.holdsUnit(this::wasLost)) {
            return false;
        }
        if (!unit.needs().quiet()) {
            return true;
        }
        Instant heldSince = host.buildsHeldSince();
        if (heldSince != null && !heldSince.plus(QUIET_TURN).isAfter(now)) {
            return false;
        }
        wantedQuiet.add(host);
        return host.builds().findAny().isEmpty();
    }
}
