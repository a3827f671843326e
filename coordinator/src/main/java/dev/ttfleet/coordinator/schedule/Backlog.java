package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One job's view of the fleet during one round, and the front of what its planner wants. */
final class Backlog implements Situation {
    /** How far past the usual window to look for a unit that an idle board can take. */
    private static final int DEEPEST = 4096;

    /** How long not to look that far again, once it has found nothing new. */
    private static final Duration SHALLOW = Duration.ofSeconds(1);

    private final Demand demand;
    private final Instant now;
    private final Map<Slot, List<Slot>> gangs;
    private final List<Host> hosts;
    private final List<Candidates> waiting = new ArrayList<>();
    private final List<Observation> hopeless = new ArrayList<>();
    private final Set<String> trees = new LinkedHashSet<>();
    private final Eligibility eligibility;
    private @Nullable List<Board> boards;

    Backlog(Demand demand, Fleet fleet, List<Slot> usable, Instant now) {
        this.demand = demand;
        this.now = now;
        this.gangs = demand.choose(usable, now);
        this.hosts = gangs.keySet().stream().map(Slot::host).distinct().toList();
        this.eligibility = new Eligibility(demand, fleet, gangs.keySet(), hopeless::add, now);
    }

    @Override
    public List<Board> boards() {
        if (boards == null) {
            boards = gangs.keySet().stream().map(Slot::board).toList();
        }
        return boards;
    }

    @Override
    public int buildSlots() {
        return hosts.stream().mapToInt(host -> host.status().maxBuilds()).sum();
    }

    @Override
    public Set<String> underWay() {
        return demand.underWay().keySet();
    }

    @Override
    public Set<String> hostsWith(Tree tree) {
        String key = demand.keyOf(tree);
        return hosts.stream()
                .filter(host -> host.has(key))
                .map(Host::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    @Override
    public Duration elapsed() {
        return demand.elapsed(now);
    }

    Demand demand() {
        return demand;
    }

    /** The boards that a unit takes if it goes to this one. */
    List<Slot> gangOf(Slot first) {
        return Objects.requireNonNull(gangs.get(first));
    }

    List<Host> hosts() {
        return hosts;
    }

    /** Best first. Whoever places one removes it. */
    List<Candidates> waiting() {
        return waiting;
    }

    /** Results for the units that will never run. */
    List<Observation> hopeless() {
        return hopeless;
    }

    /** Where a unit that some board holds could go instead. */
    Optional<Candidates> alternatives(Attempt attempt) {
        return eligibility.alternatives(attempt);
    }

    /** Call at the end of the round. */
    void noteLack() {
        Integer max = demand.filter().max();
        boolean mayGrow =
                max == null || gangs.values().stream().mapToInt(List::size).sum() < max;
        demand.lacksBoards(gangs.isEmpty()
                || (mayGrow
                        && !waiting.isEmpty()
                        && gangs.keySet().stream().noneMatch(slot -> slot.takesWork() && slot.load() == 0)));
    }

    /** Asks the planner. If the job has no board, the trees that it last needed are kept. */
    void fill() {
        if (gangs.isEmpty()) {
            return;
        }
        Planner planner = demand.planner();
        new Reading(planner.wanted(this)).read();
        for (Attempt attempt : demand.underWay().values()) {
            trees.add(attempt.treeKey());
            if (!planner.stillWants(attempt.unit().key())) {
                attempt.withdraw(Stop.Urgency.SOON);
            }
        }
        planner.treesToKeep().forEach(tree -> trees.add(demand.keyOf(tree)));
        demand.needTrees(List.copyOf(trees));
    }

    /** Reads a few units for each board, and more while an idle board could take none of them. */
    private final class Reading {
        private final Iterator<Unit> wanted;
        private final Set<String> seen = new HashSet<>();
        private final Set<Slot> unserved = gangs.keySet().stream()
                .filter(slot -> slot.takesWork() && slot.load() == 0)
                .collect(Collectors.toCollection(LinkedHashSet::new));

        /** The choices that hold none of the unserved boards. */
        private final Set<Choice> spent = new HashSet<>();

        private String lastTree = "";

        Reading(Iterator<Unit> wanted) {
            this.wanted = wanted;
        }

        void read() {
            int window = 2 * gangs.size() + buildSlots() + 16;
            while (seen.size() < window && wanted.hasNext()) {
                take(wanted.next());
            }
            if (now.isBefore(demand.shallowUntil())) {
                return;
            }
            unserved.retainAll(eligibility.rested());
            int idle = unserved.size();
            int needed = trees.size();
            while (seen.size() < window + DEEPEST
                    && unserved.stream().anyMatch(slot -> slot.host().has(lastTree))
                    && wanted.hasNext()) {
                take(wanted.next());
            }
            if (seen.size() == window + DEEPEST && unserved.size() == idle && trees.size() == needed) {
                demand.stayShallowUntil(now.plus(SHALLOW));
            }
        }

        private void take(Unit unit) {
            if (demand.underWay().containsKey(unit.key()) || !seen.add(unit.key())) {
                return;
            }
            lastTree = demand.keyOf(unit.tree());
            trees.add(lastTree);
            eligibility.admit(unit, lastTree).ifPresent(candidates -> {
                waiting.add(candidates);
                Choice choice = candidates.choice();
                if (!unserved.isEmpty() && !spent.contains(choice)) {
                    choice.among(unserved).findFirst().ifPresentOrElse(unserved::remove, () -> spent.add(choice));
                }
            });
        }
    }
}
