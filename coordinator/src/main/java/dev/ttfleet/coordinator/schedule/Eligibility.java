package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Works out, during one round, which of a job's boards each unit may go to, and which units will never run. */
final class Eligibility {
    private final Demand demand;
    private final Fleet fleet;
    private final Instant now;
    private final Choice all;
    private final Map<String, Slot> byId = new HashMap<>();
    private final Map<String, Map<String, BuildHistory.Failure>> failures = new HashMap<>();
    private final Consumer<Observation> hopeless;

    /** A planner gives many units the very same list, which may be too long to compare for each. */
    private final IdentityHashMap<List<String>, Choice> bySameNames = new IdentityHashMap<>();

    private final Map<List<String>, Choice> byNames = new HashMap<>();

    /** {@code hopeless} takes the result of each unit that will never run. */
    Eligibility(Demand demand, Fleet fleet, Set<Slot> slots, Consumer<Observation> hopeless, Instant now) {
        this.demand = demand;
        this.fleet = fleet;
        this.now = now;
        this.all = new Choice(slots);
        this.hopeless = hopeless;
        slots.forEach(slot -> byId.put(slot.id(), slot));
    }

    /** Empty if it must wait for a board to come back, or is hopeless. */
    Optional<Candidates> admit(Unit unit, String treeKey) {
        Choice possible = named(unit);
        Map<String, BuildHistory.Failure> failed = failures.computeIfAbsent(treeKey, demand.builds()::failures);
        if (!possible.isEmpty() && !failed.isEmpty()) {
            possible = despite(failed, unit, treeKey, possible);
        }
        if (possible.isEmpty()) {
            return Optional.empty();
        }
        Optional<Observation> futile = demand.suspicions().giveUp(unit.key(), treeKey, all.slots(), now);
        if (futile.isPresent()) {
            hopeless.accept(futile.get());
            return Optional.empty();
        }
        Optional<Candidates> candidates = afterSetbacks(unit, treeKey, possible);
        if (candidates.isEmpty()) {
            hopeless.accept(demand.setbacks().giveUp(unit.key(), demand.builds().unused(treeKey), now));
        }
        return candidates;
    }

    /** Where a unit that some board holds could go instead. */
    Optional<Candidates> alternatives(Attempt attempt) {
        Unit unit = attempt.unit();
        return afterSetbacks(unit, attempt.treeKey(), named(unit));
    }

    /** The job's boards, less those of hosts that it avoids for now. */
    Set<Slot> rested() {
        return rested(all).slots();
    }

    private Optional<Candidates> afterSetbacks(Unit unit, String treeKey, Choice possible) {
        Choice left = demand.setbacks().narrow(unit.key(), possible);
        return left.isEmpty() ? Optional.empty() : Optional.of(new Candidates(unit, treeKey, rested(left)));
    }

    private Choice named(Unit unit) {
        List<String> ids = unit.needs().boards();
        return ids.isEmpty() ? all : bySameNames.computeIfAbsent(ids, it -> byNames.computeIfAbsent(it, this::find));
    }

    private Choice find(List<String> ids) {
        return Choice.of(ids.stream().map(byId::get).filter(Objects::nonNull));
    }

    private Choice rested(Choice possible) {
        Setbacks setbacks = demand.setbacks();
        return possible.once(setbacks, it -> it.prefer(slot -> !setbacks.isResting(slot.host(), now)));
    }

    /** A build that failed is the commit's fault only if no host manages it; otherwise it rules out one host. */
    private Choice despite(Map<String, BuildHistory.Failure> failed, Unit unit, String treeKey, Choice possible) {
        boolean builds = demand.builds().isBuiltSomewhere(treeKey)
                || fleet.hosts().stream().anyMatch(host -> host.has(treeKey));
        Optional<BuildHistory.Failure> broken = builds
                ? Optional.empty()
                : failed.values().stream()
                        .filter(failure -> failure.result().outcome() == Outcome.BUILD_FAILED)
                        .findFirst();
        if (broken.isPresent()) {
            if (fleet.hosts().stream().noneMatch(host -> host.isBuilding(treeKey))) {
                giveUp(unit, broken.get(), broken.get().result());
            }
            return Choice.NONE;
        }
        Choice left = possible.once(
                treeKey,
                it -> it.where(slot -> slot.host().has(treeKey)
                        || !failed.containsKey(slot.host().name())));
        if (left.isEmpty()) {
            Host first = possible.slots().iterator().next().host();
            BuildHistory.Failure failure = Objects.requireNonNull(failed.get(first.name()));
            String reason = Result.NOT_PREPARED + String.join(", ", failed.keySet()) + ": "
                    + failure.result().reason();
            giveUp(unit, failure, Result.without(Outcome.UNTESTABLE, reason, now));
        }
        return left;
    }

    private void giveUp(Unit unit, BuildHistory.Failure build, Result result) {
        hopeless.accept(new Observation(unit.key(), build.attempt().toString(), null, result, null));
    }
}
