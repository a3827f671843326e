package dev.ttfleet.coordinator.sweep.report;

import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first measurements of a lane, one for each count. Immutable: a changed strip shares all but one stretch with the
 * old one, and a stretch remembers its sums. So a snapshot copies no point, and a report reads only those that are new.
 */
public final class Strip {
    private static final int MOST_BINS = 100;
    private static final int SHORTEST_STRETCH = 32;

    private final int size;
    private final Stretch[] stretches;
    private volatile @Nullable Census census;

    /** Some whole bins. Its sums are worked out by the first thread that asks. */
    private static final class Stretch {
        private final Measurement[] measurements;
        private volatile @Nullable Census census;
        private volatile int @Nullable [] worst;
        private volatile int @Nullable [] done;

        Stretch(Measurement[] measurements) {
            this.measurements = measurements;
        }

        static Stretch pending(int length) {
            return new Stretch(Collections.nCopies(length, Measurement.PENDING).toArray(Measurement[]::new));
        }

        Census census() {
            Census known = census;
            if (known == null) {
                known = Census.of(measurements);
                census = known;
            }
            return known;
        }

        int[] worst(int binSize) {
            int[] known = worst;
            if (known == null) {
                known = new int[(measurements.length - 1) / binSize + 1];
                for (int index = 0; index < measurements.length; index++) {
                    int bin = index / binSize;
                    if (index % binSize == 0 || measurements[index].severity() > measurements[known[bin]].severity()) {
                        known[bin] = index;
                    }
                }
                worst = known;
            }
            return known;
        }

        int[] done(int binSize) {
            int[] known = done;
            if (known == null) {
                known = new int[(measurements.length - 1) / binSize + 1];
                for (int index = 0; index < measurements.length; index++) {
                    known[index / binSize] += measurements[index].status() == Measurement.Status.DONE ? 1 : 0;
                }
                done = known;
            }
            return known;
        }
    }

    private Strip(int size, Stretch[] stretches) {
        this.size = size;
        this.stretches = stretches;
    }

    public static Strip pending(int size) {
        int length = Math.min(size, stretchLength(size));
        var stretches = new Stretch[(size - 1) / length + 1];
        Arrays.fill(stretches, Stretch.pending(length));
        if (size % length > 0) {
            stretches[stretches.length - 1] = Stretch.pending(size % length);
        }
        return new Strip(size, stretches);
    }

    /** How many neighbouring counts share a cell, where a map has no room for each. */
    static int binSize(int counts) {
        return (counts - 1) / MOST_BINS + 1;
    }

    private static int stretchLength(int counts) {
        int bin = binSize(counts);
        return bin * ((SHORTEST_STRETCH - 1) / bin + 1);
    }

    private int length() {
        return stretches[0].measurements.length;
    }

    public int size() {
        return size;
    }

    public Measurement get(int index) {
        return stretches[index / length()].measurements[index % length()];
    }

    public Strip with(int index, Measurement measurement) {
        Stretch[] changed = stretches.clone();
        Measurement[] own = changed[index / length()].measurements.clone();
        own[index % length()] = measurement;
        changed[index / length()] = new Stretch(own);
        return new Strip(size, changed);
    }

    /** With every pending point from this index on skipped. */
    public Strip skippedFrom(int first, String reason) {
        Measurement skipped = Measurement.skipped(reason);
        Stretch[] changed = stretches.clone();
        for (int number = first / length(); number < changed.length; number++) {
            Measurement[] own = changed[number].measurements.clone();
            for (int at = Math.max(0, first - number * length()); at < own.length; at++) {
                own[at] = own[at].status() == Measurement.Status.PENDING ? skipped : own[at];
            }
            changed[number] = new Stretch(own);
        }
        return new Strip(size, changed);
    }

    Census census() {
        Census known = census;
        if (known == null) {
            known = Census.sum(Stream.of(stretches).map(Stretch::census));
            census = known;
        }
        return known;
    }

    /** The indexes of the points that have a failure. */
    IntStream failing() {
        return IntStream.range(0, stretches.length)
                .filter(number -> stretches[number].census().failures() > 0)
                .flatMap(number -> IntStream.range(number * length(), Math.min(size, (number + 1) * length())))
                .filter(index -> get(index).tally().failures() > 0);
    }

    /** The index of each bin's most severe point. */
    int[] worstOfEachBin() {
        int binSize = binSize(size);
        var indexes = new int[(size - 1) / binSize + 1];
        int bin = 0;
        for (int number = 0; number < stretches.length; number++) {
            for (int at : stretches[number].worst(binSize)) {
                indexes[bin++] = number * length() + at;
            }
        }
        return indexes;
    }

    /** How many points of each bin are done. */
    int[] doneInEachBin() {
        int binSize = binSize(size);
        return Stream.of(stretches)
                .flatMapToInt(it -> IntStream.of(it.done(binSize)))
                .toArray();
    }
}
