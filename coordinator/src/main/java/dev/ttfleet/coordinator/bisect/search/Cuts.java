package dev.ttfleet.coordinator.bisect.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Places new probes among those that are open, so that together they cut the suspects into even pieces. */
final class Cuts {
    private final Graph graph;
    private final Partition pieces;
    private final BitSet free;
    private final double[] testability;

    /** For each piece, how much of it each node reaches. A cut leaves most pieces as they were. */
    private final Map<BitSet, double[]> counts = new HashMap<>();

    /** Chooses among the {@code untried} suspects. */
    Cuts(Graph graph, BitSet suspects, BitSet untried, double[] testability) {
        this.graph = graph;
        this.pieces = new Partition(graph, suspects);
        this.free = (BitSet) untried.clone();
        this.testability = testability;
    }

    void cutAt(int node) {
        pieces.split(node);
        free.clear(node);
    }

    /** Up to so many further nodes. */
    List<Integer> choose(int count) {
        var chosen = new ArrayList<Integer>();
        while (chosen.size() < count && !free.isEmpty()) {
            int node = best(count - chosen.size());
            cutAt(node);
            chosen.add(node);
        }
        return chosen;
    }

    private int best(int toPlace) {
        List<BitSet> groups = pieces.groups();
        int[] shares = share(groups, toPlace);
        int best = -1;
        double bestScore = -1;
        for (int g = 0; g < groups.size(); g++) {
            if (shares[g] == 0) {
                continue;
            }
            BitSet group = groups.get(g);
            double size = group.cardinality();
            // The middle one of the even cuts that this piece is due; the others follow from its two halves.
            double target = size * Math.floor((shares[g] + 1) / 2.0) / (shares[g] + 1);
            double[] reached = counts.computeIfAbsent((BitSet) group.clone(), graph::counts);
            for (int node = group.nextSetBit(0); node >= 0; node = group.nextSetBit(node + 1)) {
                double closeness = Math.min(reached[node] / target, (size - reached[node]) / (size - target));
                double score = size * closeness * testability[node];
                if (free.get(node) && score > bestScore) {
                    best = node;
                    bestScore = score;
                }
            }
        }
        return best;
    }

    /** Deals probes out one by one, each to the piece whose parts would be the largest without it. */
    private int[] share(List<BitSet> groups, int count) {
        int[] shares = new int[groups.size()];
        int[] room = new int[groups.size()];
        double[] worth = new double[groups.size()];
        for (int g = 0; g < groups.size(); g++) {
            BitSet group = groups.get(g);
            for (int node = group.nextSetBit(0); node >= 0; node = group.nextSetBit(node + 1)) {
                if (free.get(node)) {
                    room[g]++;
                    worth[g] = Math.max(worth[g], testability[node]);
                }
            }
            worth[g] *= group.cardinality();
        }
        for (int dealt = 0; dealt < count; dealt++) {
            int best = -1;
            for (int g = 0; g < groups.size(); g++) {
                if (shares[g] < room[g]
                        && (best < 0 || worth[g] / (shares[g] + 1) > worth[best] / (shares[best] + 1))) {
                    best = g;
                }
            }
            if (best >= 0) {
                shares[best]++;
            }
        }
        return shares;
    }
}
