package dev.ttfleet.coordinator.bisect.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Candidates in groups, such that the probes made so far say the same of every member of a group. */
final class Partition {
    private final Graph graph;
    private final List<BitSet> groups = new ArrayList<>();

    Partition(Graph graph, BitSet candidates) {
        this.graph = graph;
        groups.add((BitSet) candidates.clone());
    }

    /** Parts the candidates that a probe of this node reaches from those that it does not. */
    void split(int node) {
        var reached = new BitSet();
        graph.addAncestors(node, reached);
        for (BitSet group : List.copyOf(groups)) {
            var inside = (BitSet) group.clone();
            inside.and(reached);
            if (!inside.isEmpty() && !inside.equals(group)) {
                group.andNot(inside);
                groups.add(inside);
            }
        }
    }

    List<BitSet> groups() {
        return groups;
    }
}
