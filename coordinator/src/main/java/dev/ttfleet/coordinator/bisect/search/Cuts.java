package dev.ttfleet.coordinator.bisect.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Places new probes among those that are open, so that together they cut the suspects into even pieces. */
final class Cuts {
    private final Graph graph;
    private final Partition partition;
    private final BitSet free;
    private final double[] testability;

    /** A cut leaves most pieces as they were. */
    private final Map<CandidateSet, Options> options = new HashMap<>();

    private record Cut(int node, double score) {}

    /** Chooses among the {@code untried} suspects. */
    Cuts(Graph graph, BitSet suspects, BitSet untried, double[] testability) {
        this.graph = graph;
        this.partition = new Partition(graph, suspects);
        this.free = (BitSet) untried.clone();
        this.testability = testability;
    }

    void cutAt(int node) {
        options.keySet().removeIf(piece -> piece.members().get(node));
        partition.split(node);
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
        List<Options> pieces = partition.pieces().stream()
                .map(piece -> options.computeIfAbsent(piece, Options::new))
                .toList();
        int[] shares = share(pieces, toPlace);
        var best = new Cut(-1, -1);
        for (int i = 0; i < shares.length; i++) {
            Cut cut = shares[i] == 0 ? best : pieces.get(i).best(shares[i]);
            best = cut.score() > best.score() ? cut : best;
        }
        return best.node();
    }

    /** Deals probes out one by one, each to the piece whose parts would be the largest without it. */
    private static int[] share(List<Options> pieces, int count) {
        int[] shares = new int[pieces.size()];
        for (int dealt = 0; dealt < count; dealt++) {
            int best = -1;
            double most = -1;
            for (int i = 0; i < shares.length; i++) {
                Options piece = pieces.get(i);
                if (shares[i] < piece.nodes.length && piece.worth / (shares[i] + 1) > most) {
                    best = i;
                    most = piece.worth / (shares[i] + 1);
                }
            }
            if (best >= 0) {
                shares[best]++;
            }
        }
        return shares;
    }

    /** Where one piece can be cut. */
    private final class Options {
        private final CandidateSet piece;
        private final int[] nodes;
        private final double worth;
        private final Map<Integer, Cut> bestByShare = new HashMap<>();

        Options(CandidateSet piece) {
            this.piece = piece;
            var open = (BitSet) piece.members().clone();
            open.and(free);
            nodes = open.stream().toArray();
            double likeliest = 0;
            for (int node : nodes) {
                likeliest = Math.max(likeliest, testability[node]);
            }
            worth = likeliest * piece.size();
        }

        Cut best(int share) {
            return bestByShare.computeIfAbsent(share, this::seek);
        }

        private Cut seek(int share) {
            double size = piece.size();
            // The middle one of the even cuts that this piece is due; the others follow from its two halves.
            double target = size * Math.floor((share + 1) / 2.0) / (share + 1);
            var counts = new ReachCounts(graph, piece.members());
            int best = -1;
            double bestScore = -1;
            for (int node : nodes) {
                int reached = counts.reachedBy(node);
                double closeness = Math.min(reached / target, (size - reached) / (size - target));
                double score = size * closeness * testability[node];
                if (score > bestScore) {
                    best = node;
                    bestScore = score;
                }
            }
            return new Cut(best, bestScore);
        }
    }
}
