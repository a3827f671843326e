package dev.ttfleet.coordinator.sweep.explore;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The order of the points of one stage: a thin pass over all its lanes, and then each lane in turn. */
public final class PointOrder {
    private final List<Lane> lanes;
    private final boolean again;
    /** The lanes before this one have no pending point. */
    private int first;

    /** With {@code again}, it gives the points that are due a second look, and otherwise those that have had none. */
    public PointOrder(List<Lane> lanes, boolean again) {
        this.again = again;
        this.lanes = lanes;
    }

    private List<Lane> unfinished() {
        while (first < lanes.size()
                && (again ? lanes.get(first).pending() : lanes.get(first).withoutLook()) == 0) {
            first++;
        }
        return lanes.subList(first, lanes.size());
    }

    public boolean isEmpty() {
        return unfinished().isEmpty();
    }

    /** The lane that the sweep has reached; empty during the thin pass and at the end. */
    public Optional<Lane> current() {
        return thinPass().hasNext() ? Optional.empty() : unfinished().stream().findFirst();
    }

    /** A point of the thin pass comes up a second time with its lane. */
    public Iterator<Point> next() {
        return Iterators.concat(
                thinPass(),
                Iterators.concat(unfinished().stream()
                        .map(again ? Lane::secondLooks : Lane::next)
                        .iterator()));
    }

    /** By rank, and then by lane. */
    private Iterator<Point> thinPass() {
        List<Lane> thin = unfinished().stream().filter(Lane::inThinPass).toList();
        int from = thin.stream().mapToInt(Lane::firstPendingRank).min().orElse(0);
        int to = thin.stream().mapToInt(Lane::thinRanks).max().orElse(0);
        return Iterators.concat(IntStream.range(from, to)
                .mapToObj(rank -> thin.stream()
                        .flatMap(lane -> lane.thinPoint(rank).stream())
                        .iterator())
                .iterator());
    }
}
