package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.bisect.search.Model.Fit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * How likely each candidate is to be the culprit. Half of the prior is on there being none, and the rest is even.
 * Candidates that no tested node tells apart share one fit, so the cost goes with the nodes tested.
 */
final class Posterior {
    /** Suppositions that share a fit, and their probability in all. "No culprit" is a group without members. */
    record Group(CandidateSet piece, Fit fit, double mass) {
        BitSet members() {
            return piece.members();
        }

        double massOfEach() {
            return mass / piece.size();
        }
    }

    private static final double DECISIVE = Math.log(1000);
    private static final double SURELY_ODD = 0.99;

    private final Graph graph;
    private final Model model;
    private final Group none;
    private final List<Group> groups = new ArrayList<>();

    Posterior(Graph graph, Model model, Partition partition) {
        this.graph = graph;
        this.model = model;
        List<CandidateSet> members = partition.pieces();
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
                    * members.get(g).size();
            total += weights[g];
        }
        none = new Group(new CandidateSet(new BitSet()), alike, noneWeight / total);
        for (int g = 0; g < weights.length; g++) {
            groups.add(new Group(members.get(g), fits.get(g), weights[g] / total));
        }
        groups.sort(Comparator.comparingDouble(group -> -group.mass()));
    }

    private Posterior(Posterior all, UnaryOperator<Group> seen) {
        graph = all.graph;
        model = all.model;
        none = seen.apply(all.none);
        all.groups.stream().map(seen).forEach(groups::add);
    }

    /** The same beliefs, with the results that each supposition expects from just these boards. */
    Posterior on(List<Board> boards) {
        var shares = new HashMap<BoardGroup, Double>();
        ToDoubleFunction<BoardGroup> share = place -> shares.computeIfAbsent(
                place, unused -> boards.stream().filter(place::has).count() / (double) boards.size());
        return new Posterior(this, group -> new Group(group.piece(), group.fit().on(share), group.mass()));
    }

    /** Which of the tested nodes are bad if the culprit is in this group. */
    IntPredicate badUnder(CandidateSet group) {
        int member = group.first();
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
                .map(group -> model.fit(badUnder(group.piece()).negate()))
                .anyMatch(fit -> fit.logLikelihood() - none.fit().logLikelihood() > DECISIVE);
    }

    private Group leading() {
        return groups.get(0).mass() > none.mass() ? groups.get(0) : none;
    }

    /** The place whose being odd is likelier than chance to make the leading answer wrong, or else to make it right. */
    Optional<BoardGroup> doubted() {
        var doubts = new LinkedHashMap<BoardGroup, Double>();
        Group leading = leading();
        List<Group> rivals = Stream.concat(Stream.of(none), groups.stream())
                .filter(group -> !group.equals(leading))
                .toList();
        double chance = 0;
        for (Group rival : rivals) {
            chance += rival.mass();
            for (Model.Oddness odd : rival.fit().odd()) {
                doubts.merge(odd.place(), rival.mass() * odd.probability(), Double::sum);
                chance -= rival.mass() * odd.probability();
            }
        }
        double least = Math.max(0, chance);
        return doubts.entrySet().stream()
                .filter(doubt -> doubt.getValue() > least)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .or(() -> restsOn(leading));
    }

    /** Runs stay on the hosts that have their commit built, so by themselves they would never put this to the test. */
    private static Optional<BoardGroup> restsOn(Group answer) {
        List<Model.Oddness> odd = answer.fit().odd();
        double pooled = 1 - odd.stream().mapToDouble(Model.Oddness::probability).sum();
        return odd.stream()
                .filter(it -> it.place().kind() != BoardGroup.Kind.BOARD && it.probability() > pooled)
                .max(Comparator.comparingDouble(Model.Oddness::probability))
                .map(Model.Oddness::place);
    }

    /** The place that the leading answer all but certainly takes to be odd. */
    Optional<BoardGroup> odd() {
        List<Model.Oddness> odd = leading().fit().odd();
        return odd.stream().mapToDouble(Model.Oddness::probability).sum() < SURELY_ODD
                ? Optional.empty()
                : odd.stream()
                        .max(Comparator.comparingDouble(Model.Oddness::probability))
                        .map(Model.Oddness::place);
    }
}
