package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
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

    private final Demand demand;
    private final Fleet fleet;
    private final Instant now;
    private final Map<Slot, List<Slot>> gangs;
    private final List<Slot> slots;
    private final List<Slot> rested;
    private final List<Host> hosts;
    private final Map<String, Slot> byId = new HashMap<>();
    private final Map<String, Map<String, BuildHistory.Failure>> failures = new HashMap<>();
    private final List<Candidates> waiting = new ArrayList<>();
    private final List<Observation> hopeless = new ArrayList<>();
    private final Set<String> trees = new LinkedHashSet<>();
    private @Nullable List<Board> boards;

    Backlog(Demand demand, Fleet fleet, List<Slot> usable, Instant now) {
        this.demand = demand;
        this.fleet = fleet;
        this.now = now;
        this.gangs = demand.choose(usable);
        this.slots = List.copyOf(gangs.keySet());
        this.rested = Candidates.prefer(slots, slot -> !demand.setbacks().isResting(slot.host(), now));
        this.hosts = slots.stream().map(Slot::host).distinct().toList();
        slots.forEach(slot -> byId.put(slot.id(), slot));
    }

    @Override
    public List<Board> boards() {
        if (boards == null) {
            boards = slots.stream().map(Slot::board).toList();
        }
        return boards;
    }

    @Override
    public int buildSlots() {
        return hosts.stream().mapToInt(host -> host.status().maxBuilds()).sum();
    }

    @Override
    public Set<String> underWay() {
        return Collections.unmodifiableSet(demand.underWay().keySet());
    }

    @Override
    public Set<String> hostsWith(Tree tree) {
        String key = demand.keyOf(tree);
        return hosts.stream()
                .filter(host -> host.has(key))
                .map(Host::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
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

    /** Asks the planner. With no board to plan for, what it wanted last stands. */
    void fill() {
        if (slots.isEmpty()) {
            return;
        }
        Planner planner = demand.planner();
        int window = 2 * slots.size() + buildSlots() + 16;
        List<Slot> unserved = slots.stream()
                .filter(slot -> slot.takesWork() && slot.load() == 0)
                .collect(Collectors.toCollection(ArrayList::new));
        Set<String> seen = new HashSet<>();
        Iterator<Unit> wanted = planner.wanted(this);
        boolean lookDeeper = false;
        while (seen.size() < window + (lookDeeper ? DEEPEST : 0) && wanted.hasNext()) {
            Unit unit = wanted.next();
            if (demand.underWay().containsKey(unit.key()) || !seen.add(unit.key())) {
                continue;
            }
            String treeKey = demand.keyOf(unit.tree());
            trees.add(treeKey);
            Candidates candidates = admit(unit, treeKey);
            if (candidates != null) {
                waiting.add(candidates);
                unserved.stream()
                        .filter(slot -> allows(candidates, slot))
                        .findFirst()
                        .ifPresent(unserved::remove);
            }
            lookDeeper = unserved.stream().anyMatch(slot -> slot.host().has(treeKey) && rested.contains(slot));
        }
        for (Attempt attempt : demand.underWay().values()) {
            trees.add(attempt.treeKey());
            if (!planner.stillWants(Objects.requireNonNull(attempt.unit()).key())) {
                attempt.withdraw(Stop.Urgency.SOON);
            }
        }
        planner.treesToKeep().forEach(tree -> trees.add(demand.keyOf(tree)));
        demand.needTrees(List.copyOf(trees));
    }

    /** Whether a unit may go to a board. Quick for the usual unit, which may go to any of the job's. */
    @SuppressWarnings("ReferenceEquality")
    boolean allows(Candidates candidates, Slot slot) {
        return candidates.slots() == slots
                ? slot.equals(byId.get(slot.id()))
                : candidates.slots().contains(slot);
    }

    /** Where a unit that some board holds could go instead. */
    Optional<Candidates> alternatives(Attempt attempt) {
        Unit unit = Objects.requireNonNull(attempt.unit());
        List<Slot> others = demand.setbacks().narrow(unit.key(), named(unit));
        return others.isEmpty() ? Optional.empty() : Optional.of(new Candidates(unit, attempt.treeKey(), rest(others)));
    }

    private List<Slot> named(Unit unit) {
        List<String> ids = unit.needs().boards();
        return ids.isEmpty()
                ? slots
                : ids.stream().map(byId::get).filter(Objects::nonNull).toList();
    }

    @SuppressWarnings("ReferenceEquality")
    private List<Slot> rest(List<Slot> possible) {
        return possible == slots
                ? rested
                : Candidates.prefer(possible, slot -> !demand.setbacks().isResting(slot.host(), now));
    }

    /** Null if it must wait for a board to come back, or is hopeless. */
    private @Nullable Candidates admit(Unit unit, String treeKey) {
        List<Slot> possible = named(unit);
        if (possible.isEmpty()) {
            return null;
        }
        Map<String, BuildHistory.Failure> failed = failures.computeIfAbsent(treeKey, demand.builds()::failures);
        if (!failed.isEmpty()) {
            possible = despite(failed, unit, treeKey, possible);
            if (possible.isEmpty()) {
                return null;
            }
        }
        Optional<Observation> futile = demand.suspicions().giveUp(unit.key(), treeKey, slots, now);
        if (futile.isPresent()) {
            hopeless.add(futile.get());
            return null;
        }
        possible = demand.setbacks().narrow(unit.key(), possible);
        if (possible.isEmpty()) {
            hopeless.add(demand.setbacks().giveUp(unit.key(), now));
            return null;
        }
        return new Candidates(unit, treeKey, rest(possible));
    }

    /** A build that failed is the commit's fault only if no host manages it; otherwise it rules out one host. */
    private List<Slot> despite(
            Map<String, BuildHistory.Failure> failed, Unit unit, String treeKey, List<Slot> possible) {
        boolean builds = demand.builds().isBuiltSomewhere(treeKey)
                || fleet.hosts().stream().anyMatch(host -> host.has(treeKey));
        Optional<BuildHistory.Failure> broken = failed.values().stream()
                .filter(failure -> failure.result().outcome() == Outcome.BUILD_FAILED)
                .findFirst();
        if (broken.isPresent() && !builds) {
            if (fleet.hosts().stream().noneMatch(host -> host.isBuilding(treeKey))) {
                hopeless.add(new Observation(
                        unit.key(),
                        broken.get().attempt().toString(),
                        null,
                        broken.get().result(),
                        null));
            }
            return List.of();
        }
        List<Slot> left = possible.stream()
                .filter(slot -> slot.host().has(treeKey)
                        || !failed.containsKey(slot.host().name()))
                .toList();
        if (left.isEmpty()) {
            BuildHistory.Failure failure =
                    Objects.requireNonNull(failed.get(possible.get(0).host().name()));
            String reason = "the tree could not be prepared on " + String.join(", ", failed.keySet()) + ": "
                    + failure.result().reason();
            hopeless.add(new Observation(
                    unit.key(),
                    failure.attempt().toString(),
                    null,
                    Result.without(Outcome.UNTESTABLE, reason, now),
                    null));
        }
        return left;
    }
}
