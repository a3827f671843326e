package dev.ttfleet.coordinator.sweep.explore;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The order of the points of one step: a thin pass over all its lanes, and then each lane in turn. */
public final class PointOrder {
    private final List<Lane> lanes;
    private final Map<Lane, Integer> numbers = new HashMap<>();
    /** By rank and then by lane. */
    private final BitSet thin = new BitSet();

    private final BitSet inThinPass = new BitSet();
    private final BitSet unfinished = new BitSet();

    public PointOrder(List<Lane> lanes) {
        this.lanes = lanes;
        for (int number = 0; number < lanes.size(); number++) {
            numbers.put(lanes.get(number), number);
            setThin(number, true);
        }
        unfinished.set(0, lanes.size());
    }

    private void setThin(int number, boolean value) {
        inThinPass.set(number, value);
        for (int rank = 0; rank < lanes.get(number).order().thinRanks(); rank++) {
            thin.set(rank * lanes.size() + number, value);
        }
    }

    /** Call after the point's lane has recorded it. */
    public void measured(Point point) {
        Lane lane = point.lane();
        Integer number = numbers.get(lane);
        if (number == null) {
            return;
        }
        int rank = lane.order().rank(point.index());
        if (rank < lane.order().thinRanks()) {
            thin.clear(rank * lanes.size() + number);
        }
        if (point.measurement().compileError()) {
            IntStream.range(0, lane.order().thinRanks())
                    .filter(other -> !lane.isPending(lane.order().index(other)))
                    .forEach(other -> thin.clear(other * lanes.size() + number));
        }
        if (lane.leftThinPass() && inThinPass.get(number)) {
            setThin(number, false);
        }
        unfinished.set(number, lane.pending() > 0);
    }

    public void skipAll(String reason) {
        unfinished.stream().forEach(number -> lanes.get(number).skipFrom(0, reason));
        unfinished.clear();
        thin.clear();
    }

    public boolean isEmpty() {
        return unfinished.isEmpty();
    }

    /** The lane that the sweep has reached; empty during the thin pass and at the end. */
    public Optional<Lane> current() {
        return thin.isEmpty() && !isEmpty() ? Optional.of(lanes.get(unfinished.nextSetBit(0))) : Optional.empty();
    }

    /** A point of the thin pass comes up a second time with its lane. */
    public Iterator<Point> next() {
        Iterator<Point> first = thin.stream()
                .filter(bit -> lanes.get(bit % lanes.size()).mayRun(bit / lanes.size()))
                .mapToObj(this::thinPoint)
                .iterator();
        Iterator<Iterator<Point>> inTurn =
                unfinished.stream().mapToObj(number -> lanes.get(number).next()).iterator();
        return LazyIterators.concat(first, LazyIterators.flatten(inTurn));
    }

    private Point thinPoint(int bit) {
        Lane lane = lanes.get(bit % lanes.size());
        return new Point(lane, lane.order().index(bit / lanes.size()));
    }
}
