package dev.ttfleet.coordinator.bisect.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The readings of a search, by node, and the nodes that it has given up on. */
final class Readings {
    /** After so many tries without a verdict, a node that once had one is not asked again to confirm it. */
    private static final int CONFIRMATION_TRIES = 3;

    private final int size;
    private final int tries;
    private final BitSet skipped;
    private final BitSet untestable;
    private final BitSet scored = new BitSet();
    private final int[] verdicts;
    private final int[] blanks;
    private final Map<Integer, List<Reading>> readings = new HashMap<>();

    /** Gives a node up after {@code tries} tests without a verdict, or after one failure to reach a board. */
    Readings(Graph graph, BitSet skipped, int tries) {
        this.size = graph.size();
        this.tries = tries;
        this.skipped = skipped;
        this.untestable = (BitSet) skipped.clone();
        this.verdicts = new int[size];
        this.blanks = new int[size];
    }

    void add(Reading reading) {
        int node = reading.node();
        readings.computeIfAbsent(node, unused -> new ArrayList<>()).add(reading);
        if (reading.mark() != Mark.UNTESTABLE) {
            verdicts[node]++;
            scored.set(node);
            untestable.clear(node);
            return;
        }
        blanks[node]++;
        boolean hopeless = verdicts[node] == 0
                ? reading.board() == null || blanks[node] >= tries
                : blanks[node] >= 10 + 5 * verdicts[node];
        if (hopeless) {
            untestable.set(node);
        }
    }

    List<Reading> of(int node) {
        return readings.getOrDefault(node, List.of());
    }

    boolean has(int node, Mark mark) {
        return of(node).stream().anyMatch(reading -> reading.mark() == mark);
    }

    /** The nodes with a verdict or a value, in order. */
    IntStream scored() {
        return scored.stream();
    }

    boolean isScored(int node) {
        return scored.get(node);
    }

    boolean isUntestable(int node) {
        return untestable.get(node);
    }

    boolean isUntried(int node) {
        return !scored.get(node) && !untestable.get(node);
    }

    BitSet untriedAmong(BitSet nodes) {
        var untried = (BitSet) nodes.clone();
        untried.andNot(scored);
        untried.andNot(untestable);
        return untried;
    }

    List<Integer> untestable() {
        return untestable.stream().boxed().toList();
    }

    /** How many more readings it takes for a node to have so many verdicts; none if it will not give them. */
    int shortOf(int node, int wanted) {
        return confirmable(node) ? Math.max(0, wanted - verdicts[node]) : 0;
    }

    boolean confirmable(int node) {
        return !untestable.get(node) && blanks[node] < CONFIRMATION_TRIES;
    }

    /**
     * A guess for each node at the chance that it can be tested. Broken commits come in blocks, so the chance falls
     * towards a broken one, and is lowest between two.
     */
    double[] testability() {
        double[] chance = new double[size];
        Arrays.fill(chance, 1);
        var broken = (BitSet) untestable.clone();
        broken.andNot(skipped);
        var known = (BitSet) scored.clone();
        known.or(broken);
        known.set(size);
        int left = -1;
        for (int right = known.nextSetBit(0); right >= 0; right = known.nextSetBit(right + 1)) {
            boolean brokenLeft = left >= 0 && broken.get(left);
            boolean brokenRight = broken.get(right);
            if (brokenLeft || brokenRight) {
                for (int node = left + 1; node < right; node++) {
                    double along = (node - left) / (double) (right - left);
                    double guess = Math.min(brokenLeft ? along : 1, brokenRight ? 1 - along : 1);
                    chance[node] = Math.min(1, brokenLeft && brokenRight ? guess / 2 : 2 * guess);
                }
            }
            left = right;
        }
        untestable.stream().forEach(node -> chance[node] = 0);
        return chance;
    }
}
