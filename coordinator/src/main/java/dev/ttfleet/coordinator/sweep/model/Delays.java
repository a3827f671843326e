package dev.ttfleet.coordinator.sweep.model;

/** How a sweep sets its delays: the job's {@code sweep.delays}. A point is only ever {@link #LIVE} or {@link #COMPILED}. */
public enum Delays {
    /** Live where that works; then compiled at each position with a finding, or everywhere if plain NOPs reproduced nothing. */
    AUTO,
    /** Hooks are compiled once, and read their counts from L1. */
    LIVE,
    /** Each point is an edit of the source, and a process. */
    COMPILED
}
