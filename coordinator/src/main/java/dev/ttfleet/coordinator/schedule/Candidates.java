package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Unit;

/**
 * A wanted unit that is not under way, and the boards that it may go to.
 *
 * @param choice never empty
 */
record Candidates(Unit unit, String treeKey, Choice choice) {
    /** Equal for units that need the same tree on one of the same boards. */
    record Reach(String treeKey, Choice choice) {}

    Reach reach() {
        return new Reach(treeKey, choice);
    }
}
