package dev.ttfleet.coordinator.sweep.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep's first runs showed, besides its sites.
 *
 * @param archs those on which the kernels were compiled
 * @param omitted the sites that are dead, or share their address with another
 * @param gaps what else may be untested, and why, in sentences
 * @param pointTime how long one compiled point is likely to take a board
 * @param live by architecture
 */
public record Discovery(
        List<String> archs, List<Omitted> omitted, List<String> gaps, Duration pointTime, Map<String, LiveSetup> live) {
    /** A site that needs no points of its own, and the site at its address, if it is compiled at all. */
    public record Omitted(
            String actor, String site, @Nullable String sameAs) {}
}
