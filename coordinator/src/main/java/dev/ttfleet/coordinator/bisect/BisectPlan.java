package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bisect, frozen.
 *
 * @param tree at the bad end
 * @param nesting null if it has neither pins nor a revert
 * @param available the command that lists the commits with an artefact
 * @param eachTest whether each test gets its own answer
 * @param tests those that are known to have failed; empty for all
 * @param pinMoves what a dry run says of the pins at the two ends
 */
public record BisectPlan(
        Range range,
        Rules rules,
        Tree tree,
        Trial trial,
        Needs needs,
        @Nullable Nesting nesting,
        List<String> pinMoves,
        @Nullable String available,
        boolean eachTest,
        List<String> tests) {}
