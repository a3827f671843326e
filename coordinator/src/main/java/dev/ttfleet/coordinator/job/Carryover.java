package dev.ttfleet.coordinator.job;

import java.util.Collection;
import java.util.Map;

/** What ended jobs have left for later ones. A record lasts until a job replaces it, or its own job is deleted. */
public interface Carryover {
    Carryover NONE = keys -> Map.of();

    /** The JSON of those keys that have a record. */
    Map<String, String> read(Collection<String> keys);
}
