package dev.ttfleet.coordinator.sweep.explore;

import java.util.List;
import java.util.stream.IntStream;

/** An order of a lane's counts that halves the gaps between them again and again, so that a wide window shows early. */
public final class CountOrder {
    /** The first pass over all lanes takes every second count, and so meets every window of two or more. */
    private static final int THIN_STRIDE = 2;
    /**
     * Gaps this wide are halved from the top, because wide windows often run off that end. Narrower ones are halved from the
     * bottom: a test that fails now and then with no delay is near a window already.
     */
    private static final int WIDE_STRIDE = 8;

    private final int[] indexByRank;
    private final int[] rankByIndex;

    public CountOrder(int size) {
        indexByRank = new int[size];
        rankByIndex = new int[size];
        int rank = 0;
        place(size - 1, rank++);
        for (int stride = Integer.highestOneBit(size); stride > 0; stride /= 2) {
            int gaps = (size - 1 + stride) / (2 * stride);
            for (int step = 0; step < gaps; step++) {
                int fromTop = stride >= WIDE_STRIDE ? step : gaps - 1 - step;
                place(size - 1 - stride * (2 * fromTop + 1), rank++);
            }
        }
    }

    private void place(int index, int rank) {
        indexByRank[rank] = index;
        rankByIndex[index] = rank;
    }

    /** Ascending counts, in the order in which they are tried. */
    public static List<Integer> of(List<Integer> counts) {
        return IntStream.of(new CountOrder(counts.size()).indexByRank)
                .mapToObj(counts::get)
                .toList();
    }

    int index(int rank) {
        return indexByRank[rank];
    }

    int rank(int index) {
        return rankByIndex[index];
    }

    /** How many ranks belong to the first pass. */
    int thinRanks() {
        return (indexByRank.length + THIN_STRIDE - 1) / THIN_STRIDE;
    }
}
