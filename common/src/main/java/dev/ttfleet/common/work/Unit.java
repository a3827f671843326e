package dev.ttfleet.common.work;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing to run: a built tree, edits to it, and a test.
 *
 * @param key stable within its job, and all that the planner needs to make sense of the result
 */
public record Unit(
        String key,
        Tree tree,
        List<Edit> edits,
        Trial trial,
        Needs needs,
        @Nullable Step step) {
    public Unit {
        edits = List.copyOf(edits);
    }

    public Unit(String key, Tree tree, List<Edit> edits, Trial trial, Needs needs) {
        this(key, tree, edits, trial, needs, null);
    }

    /** Whether this unit can run in the process that another has left waiting. */
    public boolean follows(Unit other) {
        return step != null
                && other.step != null
                && tree.equals(other.tree)
                && edits.equals(other.edits)
                && trial.equals(other.trial.withRuns(trial.runs()));
    }
}
