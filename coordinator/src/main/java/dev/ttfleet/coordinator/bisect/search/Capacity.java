package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * What a search has to work with.
 *
 * @param builds how many commits can be built at once; at least 1
 * @param probes how many probes, building or testing, keep the fleet busy; at least 1
 * @param hostsWith the hosts that have a node built
 */
public record Capacity(List<Board> boards, int builds, int probes, IntFunction<Set<String>> hostsWith) {
    /** How many more builds could start beside those that these probes wait for. */
    int freeBuilds(List<Want> wants) {
        long waiting = wants.stream()
                .mapToInt(Want::node)
                .distinct()
                .filter(node -> hostsWith.apply(node).isEmpty())
                .count();
        return builds - (int) waiting;
    }
}
