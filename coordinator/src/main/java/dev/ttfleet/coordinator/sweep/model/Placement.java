package dev.ttfleet.coordinator.sweep.model;

/** On which side of a site's statement the delay goes. */
public enum Placement {
    AFTER,
    BEFORE
}
