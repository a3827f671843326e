package dev.ttfleet.coordinator.sweep.model;

import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * One series on one architecture.
 *
 * @param arch empty until a board has reported
 * @param measurements one for each of the series' counts
 * @param settled whether every count has run and every hit has been checked
 */
public record LaneSnapshot(
        Series series,
        String arch,
        List<Measurement> measurements,

        boolean dead,
        boolean settled,
        List<Finding> findings,
        List<CheckResult> checks) {
    private static final int MOST_BINS = 100;

    public boolean failed() {
        return measurements.stream().anyMatch(it -> it.tally().failures() > 0);
    }

    public PointTotals totals() {
        return PointTotals.ofLanes(List.of(this));
    }

    /** The points whose first measurement has a failure. */
    public List<MeasuredPoint> failing() {
        return IntStream.range(0, measurements.size())
                .filter(index -> measurements.get(index).tally().failures() > 0)
                .mapToObj(index -> new MeasuredPoint(this, index))
                .toList();
    }

    /** How many neighbouring counts share a cell, where a map has no room for each. */
    public static int binSize(int counts) {
        return (counts - 1) / MOST_BINS + 1;
    }

    /** The index of each bin's most severe point. */
    public int[] worstOfEachBin() {
        return eachBin(bin -> bin.reduce((worst, next) -> measurements.get(next).severity()
                                > measurements.get(worst).severity()
                        ? next
                        : worst)
                .orElseThrow());
    }

    public int[] doneInEachBin() {
        return eachBin(bin -> (int) bin.filter(index -> measurements.get(index).status() == Measurement.Status.DONE)
                .count());
    }

    private int[] eachBin(ToIntFunction<IntStream> ofIndexes) {
        int size = measurements.size();
        int step = binSize(size);
        return IntStream.iterate(0, from -> from < size, from -> from + step)
                .map(from -> ofIndexes.applyAsInt(IntStream.range(from, Math.min(size, from + step))))
                .toArray();
    }
}
