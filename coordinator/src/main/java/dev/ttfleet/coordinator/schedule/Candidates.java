package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Unit;
import java.util.List;
import java.util.function.Predicate;

/**
 * A wanted unit that is not under way, and the boards that it may go to.
 *
 * @param slots never empty
 */
record Candidates(Unit unit, String treeKey, List<Slot> slots) {
    /** Those that pass a test, or all if none does. */
    static List<Slot> prefer(List<Slot> slots, Predicate<Slot> better) {
        if (slots.stream().allMatch(better)) {
            return slots;
        }
        List<Slot> preferred = slots.stream().filter(better).toList();
        return preferred.isEmpty() ? slots : preferred;
    }
}
