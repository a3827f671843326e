package dev.ttfleet.coordinator.bisect.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Candidates in pieces, such that the probes made so far say the same of every member of a piece. */
final class Partition {
    private final Graph graph;
    private final List<CandidateSet> pieces = new ArrayList<>();

    Partition(Graph graph, BitSet candidates) {
        this.graph = graph;
        pieces.add(new CandidateSet((BitSet) candidates.clone()));
    }

    /** Parts the candidates that a probe of this node reaches from those that it does not. */
    void split(int node) {
        var reached = new BitSet();
        graph.addAncestors(node, reached);
        int before = pieces.size();
        for (int i = 0; i < before; i++) {
            CandidateSet piece = pieces.get(i);
            if (piece.isSplitBy(graph, node)) {
                var inside = (BitSet) piece.members().clone();
                var outside = (BitSet) piece.members().clone();
                inside.and(reached);
                outside.andNot(reached);
                pieces.set(i, new CandidateSet(outside));
                pieces.add(new CandidateSet(inside));
            }
        }
    }

    /** A piece that a probe does not split stays the same object. */
    List<CandidateSet> pieces() {
        return pieces;
    }
}
