package dev.ttfleet.coordinator.sweep.explore;

import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.Series;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The first measurements of one series on one architecture, and which of its counts should run next. */
public final class Lane {
    private final Series series;
    private final CountOrder order;
    private final int maxHangs;

    private final BitSet pendingRanks = new BitSet();
    /** By index: the points that have had one run, and are due the rest. */
    private final BitSet secondLooks = new BitSet();

    private final boolean looksTwice;
    private final TreeSet<Integer> hung = new TreeSet<>();
    private int pending;
    private int lowestPending;
    private boolean unproven;
    private boolean dead;
    private final List<Measurement> measurements;

    /**
     * Starts with every count pending.
     *
     * @param unproven whether one count must show that the hook is compiled in before the others run
     * @param looksTwice whether a point gets one run at first, and its others later
     */
    public Lane(Series series, CountOrder order, int maxHangs, boolean unproven, boolean looksTwice) {
        this.looksTwice = looksTwice;
        this.series = series;
        this.order = order;
        this.maxHangs = maxHangs;
        this.unproven = unproven;
        pending = series.counts().size();
        measurements = new ArrayList<>(Collections.nCopies(pending, Measurement.PENDING));
        pendingRanks.set(0, pending);
    }

    public Series series() {
        return series;
    }

    public int size() {
        return measurements.size();
    }

    public int pending() {
        return pending + secondLooks.cardinality();
    }

    public int withoutLook() {
        return pending;
    }

    public boolean dead() {
        return dead;
    }

    Measurement measurement(int index) {
        return measurements.get(index);
    }

    public List<Measurement> measurements() {
        return List.copyOf(measurements);
    }

    public void record(int index, Measurement measurement) {
        Measurement earlier = measurements.get(index);
        boolean first = earlier.validOn() == null;
        measurements.set(index, first ? measurement : earlier.plus(measurement));
        secondLooks.set(
                index,
                looksTwice
                        && first
                        && measurement.validOn() != null
                        && measurement.tally().hangs() == 0);
        settle(index);
        unproven = false;
        if (measurement.dead() && first) {
            markDead();
        } else if (measurement.compileError()) {
            // A longer delay makes a larger kernel.
            skipFrom(index + 1, "count " + series.counts().get(index) + " does not compile or fit");
        } else if (measurement.tally().hangs() > 0) {
            hung.add(index);
            if (hung.size() > maxHangs) {
                hung.pollLast();
            }
            if (hung.size() == maxHangs) {
                skipFrom(hung.last() + 1, "max_hangs");
            }
        }
    }

    public void skipFrom(int first, String reason) {
        Measurement skipped = Measurement.skipped(reason);
        secondLooks.clear(Math.min(first, size()), size());
        for (int rank = pendingRanks.nextSetBit(0); rank >= 0; rank = pendingRanks.nextSetBit(rank + 1)) {
            if (order.index(rank) >= first) {
                measurements.set(order.index(rank), skipped);
                settle(order.index(rank));
            }
        }
    }

    private void settle(int index) {
        pending -= isPending(index) ? 1 : 0;

        pendingRanks.clear(order.rank(index));

        while (lowestPending < size() && !isPending(lowestPending)) {
            lowestPending++;
        }
    }

    boolean isPending(int index) {
        return pendingRanks.get(order.rank(index));
    }

    /** A lane that has hung leaves the thin pass, and goes upwards. */
    boolean inThinPass() {
        return pending > 0 && hung.isEmpty() && firstPendingRank() < thinRanks();
    }

    int firstPendingRank() {
        return pendingRanks.nextSetBit(0);
    }

    int thinRanks() {
        return order.thinRanks();
    }

    Optional<Point> thinPoint(int rank) {
        return rank < thinRanks() && pendingRanks.get(rank) && mayRun(rank)
                ? Optional.of(new Point(this, order.index(rank)))
                : Optional.empty();
    }

    private boolean mayRun(int rank) {
        return rank == 0 || !unproven;
    }

    Iterator<Point> secondLooks() {
        return secondLooks.stream().mapToObj(index -> new Point(this, index)).iterator();
    }

    /** The pending points that may run now, best first. */
    Iterator<Point> next() {
        IntStream indexes;
        if (hung.isEmpty()) {
            indexes = IntStream.iterate(
                            pendingRanks.nextSetBit(0),
                            rank -> rank >= 0 && mayRun(rank),
                            rank -> pendingRanks.nextSetBit(rank + 1))
                    .map(order::index);
        } else {
            // Each hang costs a reset. Going upwards, a few counts at a time, reaches max_hangs with the fewest.
            indexes = IntStream.range(lowestPending, size())
                    .filter(this::isPending)
                    .limit(hung.size() > 1 ? maxHangs : size());
        }
        return indexes.mapToObj(index -> new Point(this, index)).iterator();
    }

    /** For a site that is known never to run. */
    public void markDead() {
        dead = true;
        skipFrom(0, Measurement.DEAD);
    }

    boolean awaitsSecondLook(int index) {
        return secondLooks.get(index);
    }
}
