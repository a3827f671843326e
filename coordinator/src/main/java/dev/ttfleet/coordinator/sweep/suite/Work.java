package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import java.util.function.Supplier;

/** A unit that is made only if it is to be offered, since its edits take time to make. */
record Work(String key, String arch, Supplier<Unit> unit) {
    /** A unit of another planner's, under a key of the suite's. */
    static Work of(String prefix, String arch, Unit unit) {
        return new Work(prefix + unit.key(), arch, () -> unit);
    }

    /** What that planner is told of its result. */
    static Observation unprefixed(String prefix, Observation it) {
        return new Observation(
                it.key().substring(prefix.length()), it.attempt(), it.board(), it.result(), it.preparation());
    }
}
