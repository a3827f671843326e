package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.coordinator.job.Observation;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Tells a test that always reads as a wedged board from boards that are wedged: the test fails on board after board,
 * and has run on none. Kept for each of one job's trees, since a single commit can be the cause.
 */
public final class Suspicions {
    /** As many as would quarantine a board. */
    private static final int FAULTS_ON_EACH = 4;

    private final Map<String, Unproven> unproven = new HashMap<>();
    private final Set<String> proven = new HashSet<>();
    private boolean waived;

    private static final class Unproven {
        private final Map<String, Integer> faults = new HashMap<>();
        private String attempt = "";
        private String reason = "";
    }

    public void finished(Attempt unit, Result result) {
        if (result.outcome() == Outcome.COMPLETED) {
            proven.add(unit.treeKey());
            unproven.remove(unit.treeKey());
        } else if (result.outcome() == Outcome.BOARD_FAULT && !waived && !proven.contains(unit.treeKey())) {
            Unproven tree = unproven.computeIfAbsent(unit.treeKey(), key -> new Unproven());
            unit.assignment().boards().forEach(board -> tree.faults.merge(board, 1, Integer::sum));
            tree.attempt = unit.id().toString();
            tree.reason = Objects.toString(result.reason(), "");
        }
    }

    /** For a job that had results before a restart, after which it is not known at which commits its test ran. */
    public void waive() {
        waived = true;
    }

    boolean failsElsewhere(String treeKey, List<String> boards) {
        Unproven tree = unproven.get(treeKey);
        return tree != null && !boards.containsAll(tree.faults.keySet());
    }

    /** What to tell the planner of a unit, if trying it would only cost more resets. */
    Optional<Observation> giveUp(String unit, String treeKey, Set<Slot> slots, Instant now) {
        Unproven tree = unproven.get(treeKey);
        if (tree == null
                || slots.size() < 2
                || slots.stream().anyMatch(slot -> tree.faults.getOrDefault(slot.id(), 0) < FAULTS_ON_EACH)) {
            return Optional.empty();
        }
        String reason = "the test ran on no board, even after resets, so it may be the cause itself: " + tree.reason;
        return Optional.of(
                new Observation(unit, tree.attempt, null, Result.without(Outcome.UNTESTABLE, reason, now), null));
    }
}
