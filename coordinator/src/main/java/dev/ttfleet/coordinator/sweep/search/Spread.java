package dev.ttfleet.coordinator.sweep.search;

/**
 * An order of a lane's counts that halves the widest gap again and again, so that a wide window shows early. It starts
 * at the top, because windows often run off that end.
 */
final class Spread {
    /** The first pass over all lanes takes every eighth count, and so meets every window of eight or more. */
    private static final int THIN_STRIDE = 8;

    private final int[] indexByRank;
    private final int[] rankByIndex;

    Spread(int size) {
        indexByRank = new int[size];
        rankByIndex = new int[size];
        int rank = 0;
        place(size - 1, rank++);
        for (int stride = Integer.highestOneBit(size); stride > 0; stride /= 2) {
            for (int below = stride; below < size; below += 2 * stride) {
                place(size - 1 - below, rank++);
            }
        }
    }

    private void place(int index, int rank) {
        indexByRank[rank] = index;
        rankByIndex[index] = rank;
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
