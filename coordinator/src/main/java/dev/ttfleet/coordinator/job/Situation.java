package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Tree;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The fleet as one job sees it at one moment. */
public interface Situation {
    /**
     * The boards that the job can count on, in a stable order: those that match it, up to its {@code max}, busy and
     * resetting ones included. Where a unit takes several boards, only the first of each such gang is here. A board that is quarantined, drained, held by someone else or long silent drops out, and
     * may come back; a unit that can run only there waits for as long as it is wanted.
     */
    List<Board> boards();

    /** How many builds the hosts of those boards can run at once. */
    int buildSlots();

    /** The keys of the units that a host runs or holds. */
    Set<String> underWay();

    /** The names of the hosts that have a tree ready. */
    Set<String> hostsWith(Tree tree);

    /** The time since the job first had a unit on a board. */
    default Duration elapsed() {
        return Duration.ZERO;
    }

    /** The ids of its {@link #boards}, by architecture. */
    default Map<String, List<String>> boardsByArch() {
        return boards().stream()
                .collect(Collectors.groupingBy(
                        Board::arch, TreeMap::new, Collectors.mapping(Board::id, Collectors.toList())));
    }
}
