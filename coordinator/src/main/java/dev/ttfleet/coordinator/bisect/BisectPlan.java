package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;

/**
 * A bisect, frozen.
 *
 * @param tree at the bad end
 */
public record BisectPlan(Range range, Rules rules, Tree tree, Trial trial, Needs needs) {}
