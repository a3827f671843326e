package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.coordinator.bisect.search.Model.Fit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * How likely each candidate is to be the culprit. Half of the prior is on there being none, and the rest is even.
 * Candidates that no tested node tells apart share one fit, so the cost goes with the nodes tested.
 */
final class Posterior {
    /** Suppositions that share a fit, and their probability in all. "No culprit" is a group without members. */
    record Group(BitSet members, Fit fit, double mass) {}

    private static final double DECISIVE = Math.log(1000);

    private final Graph graph;
    private final Model model;
    private final Group none;
    private final List<Group> groups = new ArrayList<>();

    Posterior(Graph graph, Model model, Partition partition) {
        this.graph = graph;
        this.model = model;
        List<BitSet> members = partition.groups();
        List<Fit> fits =
                members.stream().map(group -> model.fit(badUnder(group))).toList();
        Fit alike = model.fitNone();
        double most = alike.logLikelihood();
        for (Fit fit : fits) {
            most = Math.max(most, fit.logLikelihood());
        }
        double[] weights = new double[fits.size()];
        double noneWeight = Math.exp(alike.logLikelihood() - most) * (graph.size() - graph.first());
        double total = noneWeight;
        for (int g = 0; g < weights.length; g++) {
            weights[g] = Math.exp(fits.get(g).logLikelihood() - most)
                    * members.get(g).cardinality();
            total += weights[g];
        }
        none = new Group(new BitSet(), alike, noneWeight / total);
        for (int g = 0; g < weights.length; g++) {
            groups.add(new Group(members.get(g), fits.get(g), weights[g] / total));
        }
        groups.sort(Comparator.comparingDouble(group -> -group.mass()));
    }

    /** Which of the tested nodes are bad if the culprit is in this group. */
    IntPredicate badUnder(BitSet group) {
        int member = group.nextSetBit(0);
        return node -> graph.reaches(node, member);
    }

    Group none() {
        return none;
    }

    /** Likeliest first. */
    List<Group> groups() {
        return groups;
    }

    /** The likeliest groups' members, enough to hold the culprit with this probability if there is one. */
    BitSet suspects(double confidence) {
        var suspects = new BitSet();
        double wanted = confidence * groups.stream().mapToDouble(Group::mass).sum();
        for (Group group : groups) {
            suspects.or(group.members());
            wanted -= group.mass();
            if (wanted <= 0) {
                break;
            }
        }
        return suspects;
    }

    /** Whether some commit of the range plainly made things better. */
    boolean showsImprovement() {
        return groups.stream()
                .map(group -> model.fit(badUnder(group.members()).negate()))
                .anyMatch(fit -> fit.logLikelihood() - none.fit().logLikelihood() > DECISIVE);
    }
}
