package dev.ttfleet.coordinator.bisect.search;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a search ended.
 *
 * @param nodes what the reason speaks of
 * @param confidence the probability that it is right, where the search works one out
 */
public record Answer(
        Reason reason, List<Integer> nodes, @Nullable Double confidence) {
    static Answer of(Reason reason, Integer... nodes) {
        return new Answer(reason, List.of(nodes), null);
    }

    /** The answer once the search cannot tell these suspects apart. */
    static Answer blaming(Graph graph, BitSet suspects, @Nullable Double confidence) {
        List<Integer> nodes = suspects.stream().boxed().toList();
        if (nodes.size() > 1) {
            return new Answer(Reason.HIDDEN, nodes, confidence);
        }
        return new Answer(graph.isBase(nodes.get(0)) ? Reason.BAD_MERGE_BASE : Reason.FIRST_BAD, nodes, confidence);
    }

    public enum Reason {
        /** The node is the culprit. */
        FIRST_BAD("found"),
        /** One of the nodes is the culprit, and untestable commits hide which. */
        HIDDEN("ambiguous"),
        BAD_END_IS_GOOD("no-culprit"),
        GOOD_END_IS_BAD("no-culprit"),
        /** The ends' failure rates or metrics do not differ. */
        ENDS_ALIKE("no-culprit"),
        /** The node, an ancestor of both ends, is bad already. */
        BAD_MERGE_BASE("no-culprit"),
        /** The good end is the worse one. */
        ENDS_REVERSED("inconclusive"),
        /** The first node was bad, and the second, which is the same or descends from it, was good. */
        CONTRADICTION("inconclusive"),
        /** The nodes are ends that could not be tested, and that the search cannot do without. */
        END_UNTESTABLE("inconclusive"),
        BUDGET_SPENT("inconclusive");

        private final String outcome;

        Reason(String outcome) {
            this.outcome = outcome;
        }

        /** The report's word. */
        public String outcome() {
            return outcome;
        }
    }
}
