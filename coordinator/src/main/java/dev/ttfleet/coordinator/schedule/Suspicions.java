package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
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
 * and has run on none. A single commit, or a single cell of a matrix, can be the cause.
 */
final class Suspicions {
    /** As many as would quarantine a board. */
    private static final int FAULTS_ON_EACH = 4;

    private final Map<String, Unproven> unproven = new HashMap<>();
    private final Set<String> proven = new HashSet<>();
    private boolean waived;
    private final Map<Test, Repeats> repeats = new HashMap<>();
    private final Set<Test> ran = new HashSet<>();
    private final Set<String> treesAtFault = new HashSet<>();

    /** Identifies a test. A unit's edits are left out, because they cannot break the opening of a board. */
    private record Test(
            String treeKey, String command, List<String> tests, Map<String, String> env, Trial.Dispatch dispatch) {
        static Test of(Unit unit, String treeKey) {
            return new Test(
                    treeKey,
                    unit.trial().command(),
                    unit.trial().tests(),
                    unit.trial().env(),
                    unit.trial().dispatch());
        }
    }

    /** A board is reset after each such failure, so a second one there is on a board that has been recovered. */
    private static final class Repeats {
        private final Set<String> boards = new HashSet<>();
        private int afterReset;
        private boolean confirmed;
    }

    private static final class Unproven {
        private final Map<String, Integer> faults = new HashMap<>();
        private String attempt = "";
        private String reason = "";
    }

    /**
     * Takes a unit's result, and returns it as it counts. A failure that was put down to the board is the test's own once
     * it has come on two boards, where the job has two, and again after a reset. A unit that is pinned to one board gets two resets.
     */
    Result finished(Attempt unit, Result result, int boards) {
        Unit work = unit.unit();
        Test test = Test.of(work, unit.treeKey());
        if (result.outcome() == Outcome.BOARD_FAULT && !result.runs().isEmpty() && !ran.contains(test)) {
            Repeats seen = repeats.computeIfAbsent(test, it -> new Repeats());
            seen.afterReset += seen.boards.add(unit.assignment().boards().get(0)) ? 0 : 1;
            boolean pinned = work.needs().boards().size() == 1;
            seen.confirmed |=
                    seen.afterReset >= (seen.boards.size() >= Math.min(2, boards) ? 1 : pinned ? 2 : Integer.MAX_VALUE);
            if (seen.confirmed) {
                treesAtFault.add(unit.treeKey());
                unproven.remove(unit.treeKey());
                return new Result(Outcome.COMPLETED, null, result.runs(), result.timings(), result.compiled(), null);
            }
        }
        if (result.outcome() == Outcome.COMPLETED) {
            ran.add(test);
            repeats.remove(test);
            proven.add(unit.treeKey());
            unproven.remove(unit.treeKey());
        } else if (result.outcome() == Outcome.BOARD_FAULT && !waived && !proven.contains(unit.treeKey())) {
            Unproven tree = unproven.computeIfAbsent(unit.treeKey(), key -> new Unproven());
            unit.assignment().boards().forEach(board -> tree.faults.merge(board, 1, Integer::sum));
            tree.attempt = unit.id().toString();
            tree.reason = Objects.toString(result.reason(), "");
        }
        return result;
    }

    /** Drops the check for a job that had results before a restart, which forgets the commits that ran the test. */
    void waive() {
        waived = true;
    }

    boolean isConfirmed(Unit unit, String treeKey) {
        Repeats seen = treesAtFault.contains(treeKey) ? repeats.get(Test.of(unit, treeKey)) : null;
        return seen != null && seen.confirmed;
    }

    boolean failsElsewhere(String treeKey, List<String> boards) {
        Unproven tree = unproven.get(treeKey);
        return treesAtFault.contains(treeKey) || (tree != null && !boards.containsAll(tree.faults.keySet()));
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
