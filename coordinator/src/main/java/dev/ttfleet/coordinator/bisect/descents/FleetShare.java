package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.coordinator.job.Situation;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The fleet as one descent sees it.
 *
 * @param sharing how many descents divide the build slots
 * @param resumed the keys of probes to go on with, as if they were under way
 */
record FleetShare(Situation fleet, int descent, int sharing, Set<String> resumed) implements Situation {
    @Override
    public List<Board> boards() {
        return fleet.boards();
    }

    @Override
    public int buildSlots() {
        return Math.max(1, fleet.buildSlots() / sharing);
    }

    @Override
    public Set<String> underWay() {
        return Stream.concat(
                        resumed.stream(),
                        fleet.underWay().stream()
                                .map(DescentKey::parse)
                                .filter(key -> key.descent() == descent
                                        && !key.own().startsWith(Availability.KEY)
                                        && !key.own().startsWith(TestListing.KEY))
                                .map(DescentKey::own))
                .collect(Collectors.toSet());
    }

    @Override
    public Set<String> hostsWith(Tree tree) {
        return fleet.hostsWith(tree);
    }
}
