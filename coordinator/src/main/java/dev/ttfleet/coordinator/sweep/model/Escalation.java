package dev.ttfleet.coordinator.sweep.model;

import java.util.List;
import java.util.Optional;

/** A wider search, for when one actor's NOPs reproduce nothing. */
public enum Escalation {
    /** Delays of 100 to 10,000 cycles. */
    COARSE,
    /** Two actors at once. */
    PAIRS,
    /** One core alone. */
    CORES;

    /** Why it cannot be tried on a version, as the end of a sentence that starts with its name. */
    public Optional<String> obstacleIn(SourceVersion version) {
        Instrumentation hooks = version.hooks();

        List<Actor> actors = hooks.actors();
        if (this == CORES) {
            return hooks.obstacleToCores();
        }
        if (this == PAIRS
                && !actors.isEmpty()
                && actors.stream()
                        .noneMatch(one ->
                                actors.stream().anyMatch(other -> !one.equals(other) && hooks.combine(one, other)))) {
            return Optional.of(
                    "needs two actors that can be delayed at once; with hooks: manual, the threads of one compute kernel share one NOP_COUNT");
        }
        return Optional.empty();
    }
}
