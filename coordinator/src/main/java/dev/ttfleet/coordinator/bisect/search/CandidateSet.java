package dev.ttfleet.coordinator.bisect.search;

import java.util.BitSet;

/** A set of candidates that does not change. What is asked of it at every result is worked out once. */
final class CandidateSet {
    private final BitSet members;
    private final int size;
    private final int[] spans;

    CandidateSet(BitSet members) {
        this.members = members;
        size = members.cardinality();
        spans = Graph.spansOf(members);
    }

    BitSet members() {
        return members;
    }

    int size() {
        return size;
    }

    int first() {
        return spans[0];
    }

    /** The members as from-to pairs. Not a copy. */
    int[] spans() {
        return spans;
    }

    /** Whether a node reaches some of the members, but not all. */
    boolean isSplitBy(Graph graph, int node) {
        for (int i = 0; i < spans.length; i += 2) {
            if (graph.nextChange(node, spans[i]) < spans[i + 1]
                    || graph.reaches(node, spans[i]) != graph.reaches(node, first())) {
                return true;
            }
        }
        return false;
    }
}
