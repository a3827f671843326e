package dev.ttfleet.coordinator.bisect.search;

/** What a probe says of its commit. */
public enum Mark {
    GOOD,
    BAD,
    UNTESTABLE,
    /** There is a value, but no threshold to judge it by. */
    MEASURED;

    public Mark opposite() {
        return this == GOOD ? BAD : this == BAD ? GOOD : this;
    }
}
