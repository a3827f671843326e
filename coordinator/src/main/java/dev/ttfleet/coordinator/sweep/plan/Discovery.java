package dev.ttfleet.coordinator.sweep.plan;

import dev.ttfleet.coordinator.sweep.sites.Labels;
import java.time.Duration;
import java.util.List;

/**
 * What a sweep's first runs showed, besides its sites.
 *
 * @param archs those on which the kernels were compiled
 * @param omitted the sites that are dead, or share their address with another
 * @param gaps what else may be untested, and why, in sentences
 * @param pointTime how long one point is likely to take a board
 */
public record Discovery(List<String> archs, List<Labels.Omitted> omitted, List<String> gaps, Duration pointTime) {}
