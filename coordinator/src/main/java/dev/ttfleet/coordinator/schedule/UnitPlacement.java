package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Unit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts waiting units on boards, during one round. */
final class UnitPlacement {
    /** How long units that want a quiet host may keep a build waiting before it gets its turn. */
    static final Duration QUIET_TURN = Duration.ofMinutes(5);

    private final List<Backlog> jobs;
    private final List<Slot> usable;
    private final Decisions decisions;
    private final Instant now;
    private final Set<Host> wantedQuiet = new HashSet<>();

    UnitPlacement(List<Backlog> jobs, List<Slot> usable, Decisions decisions, Instant now) {
        this.jobs = jobs;
        this.usable = usable;
        this.decisions = decisions;
        this.now = now;
    }

    /** Gives a unit to each board that has this many. */
    void fill(int load) {
        List<Slot> free = free(load);
        Map<Backlog, Iterator<Candidates>> places = new HashMap<>();
        FairShare.takeTurns(jobs, demand -> demand.underWay().size(), job -> {
            Iterator<Candidates> waiting =
                    places.computeIfAbsent(job, it -> it.waiting().iterator());
            while (!free.isEmpty() && waiting.hasNext()) {
                Candidates candidates = waiting.next();
                Optional<Slot> slot = pick(job, candidates, free);
                if (slot.isPresent()) {
                    waiting.remove();
                    free.remove(slot.get());
                    start(job.demand(), candidates, slot.get());
                    return true;
                }
            }
            return false;
        });
    }

    /** Asks for units back from the boards that hold them as their next, where an idle board could run them now. */
    void recallForIdleBoards() {
        List<Slot> idle = free(0);
        for (Backlog job : jobs) {
            for (Attempt attempt : job.demand().underWay().values()) {
                if (idle.isEmpty()) {
                    return;
                }
                if (!attempt.mayBeRunning()) {
                    job.alternatives(attempt)
                            .flatMap(candidates -> pick(job, candidates, idle))
                            .ifPresent(slot -> {
                                idle.remove(slot);
                                attempt.withdraw(Stop.Urgency.IF_WAITING);
                            });
                }
            }
        }
    }

    /** Whether a host runs a unit that wants it quiet, or one is waiting for its builds to end. */
    boolean wantsQuiet(Host host) {
        return wantedQuiet.contains(host)
                || host.holdsUnit(attempt -> needs(attempt).quiet());
    }

    private List<Slot> free(int load) {
        return usable.stream()
                .filter(slot -> slot.takesWork() && slot.load() == load)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private Optional<Slot> pick(Backlog job, Candidates candidates, List<Slot> free) {
        return free.stream()
                .filter(slot -> slot.host().has(candidates.treeKey())
                        && job.allows(candidates, slot)
                        && fits(job.demand(), candidates.unit(), slot.host()))
                .findFirst();
    }

    private boolean fits(Demand demand, Unit unit, Host host) {
        String exclusive = unit.needs().exclusive();
        if (exclusive != null
                && host.holdsUnit(other -> exclusive.equals(needs(other).exclusive()))) {
            return false;
        }
        if (demand.setbacks().wasLost(unit.key())
                && host.holdsUnit(other -> other.id().job().equals(demand.job())
                        && demand.setbacks()
                                .wasLost(Objects.requireNonNull(other.unit()).key()))) {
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

    private void start(Demand demand, Candidates candidates, Slot slot) {
        Unit unit = candidates.unit();
        demand.underWay()
                .put(
                        unit.key(),
                        decisions.assign(
                                demand, slot.host(), unit.tree(), candidates.treeKey(), unit, List.of(slot.id())));
    }

    private static Needs needs(Attempt attempt) {
        return Objects.requireNonNull(attempt.unit()).needs();
    }
}
