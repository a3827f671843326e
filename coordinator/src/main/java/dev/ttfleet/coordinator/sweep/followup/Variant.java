package dev.ttfleet.coordinator.sweep.followup;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One form of the case under minimization.
 *
 * @param levels for each parameter the index of its value, and then for each patch 1 if it is applied
 * @param count 0 for the same case with no delay
 */
record Variant(List<Integer> levels, int count) {
    Variant with(int reduction, int level) {
        var changed = new ArrayList<>(levels);
        changed.set(reduction, level);
        return new Variant(List.copyOf(changed), count);
    }

    Variant at(int otherCount) {
        return new Variant(levels, otherCount);
    }

    String name() {
        return levels.stream().map(String::valueOf).collect(Collectors.joining(".")) + "-" + count;
    }
}
