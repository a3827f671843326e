package dev.ttfleet.coordinator.sweep.model;

import org.jspecify.annotations.Nullable;

/**
 * One board's runs with no delay.
 *
 * @param sick whether it fails far more often than the other boards of its architecture
 * @param reason why its last unit had no valid run
 */
public record ControlResult(
        String id,
        Kind kind,
        @Nullable String ref,
        String arch,
        String board,
        Tally tally,
        boolean sick,
        @Nullable String reason,
        Delays delays) {
    public enum Kind {
        BASELINE,
        /** The test for one core, with no NOPs behind it. */
        GUARD,
        FAST_DISPATCH
    }
}
