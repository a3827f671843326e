package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.coordinator.bisect.search.Answer.Reason;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What follows from the verdicts of a plain search, if each of them is believed. */
final class Deduction {
    private final Graph graph;
    private final Readings evidence;
    private final List<Integer> good;
    private final List<Integer> bad;
    private final BitSet cleared = new BitSet();
    private final BitSet suspects = new BitSet();
    private final int lowest;

    Deduction(Graph graph, Readings evidence) {
        this.graph = graph;
        this.evidence = evidence;
        good = marked(Mark.GOOD);
        bad = marked(Mark.BAD);
        good.forEach(node -> graph.addAncestors(node, cleared));
        var uncleared = new BitSet();
        uncleared.set(graph.first(), graph.size());
        uncleared.andNot(cleared);
        // Not the intersection over all bad commits: a fault picked onto two branches would leave that empty.
        var counts = new ReachCounts(graph, uncleared);
        lowest = bad.stream()
                .filter(uncleared::get)
                .min(Comparator.comparingInt(counts::reachedBy))
                .orElse(graph.badEnd());
        graph.addAncestors(lowest, suspects);
        suspects.andNot(cleared);
    }

    private List<Integer> marked(Mark mark) {
        return evidence.scored()
                .filter(node -> evidence.has(node, mark))
                .boxed()
                .toList();
    }

    /** The bad node that leaves the fewest suspects; the bad end while none is known. */
    int lowest() {
        return lowest;
    }

    BitSet suspects() {
        return suspects;
    }

    /** The suspects that a probe could still tell something about. */
    BitSet untried() {
        BitSet untried = evidence.untriedAmong(suspects);
        untried.clear(lowest);
        return untried;
    }

    /** Nodes on other branches that descend from an untestable suspect, and would clear it by being good. */
    BitSet witnesses() {
        var hidden = (BitSet) suspects.clone();
        hidden.clear(lowest);
        var counts = new ReachCounts(graph, hidden);
        var witnesses = new BitSet();
        int first = hidden.isEmpty() ? graph.badEnd() : hidden.nextSetBit(0);
        for (int node = first; node < graph.badEnd(); node++) {
            int witness = node;
            if (counts.reachedBy(node) > 0
                    && evidence.isUntried(node)
                    && bad.stream().noneMatch(known -> graph.reaches(witness, known))) {
                witnesses.set(node);
            }
        }
        return witnesses;
    }

    /** A node that was both good and bad. */
    Optional<Answer> flip() {
        return bad.stream().filter(good::contains).findFirst().map(node -> Answer.of(Reason.CONTRADICTION, node, node));
    }

    /** A bad node with a good descendant. */
    Optional<Answer> inversion() {
        for (int below : bad) {
            for (int above : good) {
                if (below == Graph.GOOD_END
                        ? above >= graph.first() && !graph.isBase(above)
                        : graph.reaches(above, below)) {
                    return Optional.of(Answer.of(Reason.CONTRADICTION, below, above));
                }
            }
        }
        return Optional.empty();
    }

    /** The answer, for when nothing is left to test. */
    Answer answer() {
        if (!evidence.isScored(lowest)) {
            return Answer.of(Reason.END_UNTESTABLE, graph.badEnd());
        }
        // A good commit on a branch that left before the good end says nothing about that end.
        boolean restsOnGoodEnd = Arrays.stream(graph.parentsOf(suspects)).anyMatch(node -> node == Graph.GOOD_END);
        if (good.isEmpty() || (restsOnGoodEnd && good.stream().noneMatch(graph.fromGoodEnd()::get))) {
            return Answer.of(Reason.END_UNTESTABLE, Graph.GOOD_END);
        }
        return bad.stream()
                .filter(graph::isBase)
                .findFirst()
                .map(base -> Answer.of(Reason.BAD_MERGE_BASE, base))
                .orElseGet(() -> Answer.blaming(graph, suspects, null));
    }

    Belief belief() {
        List<Integer> nearestLast = bad.stream()
                .sorted(Comparator.comparing((Integer node) -> node == lowest).thenComparing(Comparator.reverseOrder()))
                .toList();
        return new Belief(suspects.stream().boxed().toList(), good, nearestLast, evidence.untestable(), null, null);
    }
}
