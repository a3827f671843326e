package dev.ttfleet.coordinator.sweep.explore;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The order of the points of one step: a thin pass over all its lanes, and then each lane in turn. */
public final class PointOrder {
    private final List<Lane> lanes;
    /** The lanes before this one have no pending point. */
    private int first;

    public PointOrder(List<Lane> lanes) {
        this.lanes = lanes;
    }

    private List<Lane> unfinished() {
        while (first < lanes.size() && lanes.get(first).pending() == 0) {
            first++;
        }
        return lanes.subList(first, lanes.size());
    }

    public void skipAll(String reason) {
        unfinished().forEach(lane -> lane.skipFrom(0, reason));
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
                Iterators.concat(unfinished().stream().map(Lane::next).iterator()));
    }

    public Iterator<Point> secondLooks() {
        return Iterators.concat(unfinished().stream().map(Lane::secondLooks).iterator());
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
