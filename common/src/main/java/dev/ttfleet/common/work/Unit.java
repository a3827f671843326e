package dev.ttfleet.common.work;

import java.util.List;

/**
 * One thing to run: a built tree, edits to it, and a test.
 *
 * @param key stable within its job, and all that the planner needs to make sense of the result
 */
public record Unit(String key, Tree tree, List<Edit> edits, Trial trial, Needs needs) {
    public Unit {
        edits = List.copyOf(edits);
    }
}
