package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.coordinator.bisect.search.Posterior.Group;
import java.util.function.DoubleUnaryOperator;

/**
 * For each node, the posterior mean of something about its next result.
 *
 * <p>The sums take one candidate at a time, although neighbours weigh the same. Their rounding decides between nodes that
 * are equally good to probe, so a product in their place would change the choice.
 */
final class Expectation {
    private final Graph graph;
    /** For each node, how much the candidates before it raise the mean of a node that reaches them. */
    private final double[] below;

    private double allGood;

    private Expectation(Graph graph) {
        this.graph = graph;
        below = new double[graph.size() + 1];
    }

    /** Of a function of the expected result. */
    static Expectation of(Graph graph, Posterior posterior, DoubleUnaryOperator function) {
        var mean = new Expectation(graph);
        mean.allGood = posterior.none().mass()
                * function.applyAsDouble(posterior.none().fit().ifGood());
        for (Group group : posterior.groups()) {
            double good = function.applyAsDouble(group.fit().ifGood());
            double bad = function.applyAsDouble(group.fit().ifBad());
            int[] spans = group.piece().spans();
            for (int i = 0; i < spans.length; i += 2) {
                mean.add(spans[i], spans[i + 1], group.massOfEach(), good, bad);
            }
        }
        return mean.summed();
    }

    /** Of the expected result times that of the node {@code probed}. */
    static Expectation ofProduct(Graph graph, Posterior posterior, int probed) {
        var mean = new Expectation(graph);
        double ifNone = posterior.none().fit().ifGood();
        mean.allGood = posterior.none().mass() * ifNone * ifNone;
        for (Group group : posterior.groups()) {
            double good = group.fit().ifGood();
            double bad = group.fit().ifBad();
            int[] spans = group.piece().spans();
            for (int i = 0; i < spans.length; i += 2) {
                for (int from = spans[i]; from < spans[i + 1]; ) {
                    int to = Math.min(spans[i + 1], graph.nextChange(probed, from));
                    mean.add(from, to, group.massOfEach() * (graph.reaches(probed, from) ? bad : good), good, bad);
                    from = to;
                }
            }
        }
        return mean.summed();
    }

    private void add(int from, int to, double weight, double good, double bad) {
        double sum = allGood;
        double rise = weight * (bad - good);
        for (int node = from; node < to; node++) {
            sum += weight * good;
            below[node + 1] = rise;
        }
        allGood = sum;
    }

    private Expectation summed() {
        double sum = 0;
        for (int node = 0; node < below.length; node++) {
            sum += below[node];
            below[node] = sum;
        }
        return this;
    }

    double at(int node) {
        int[] spans = graph.spans(node);
        // Nearly every node has one span, and the loop costs several times as much.
        if (spans.length == 2) {
            return (below[spans[1]] - below[spans[0]]) + allGood;
        }
        double rise = 0;
        for (int i = 0; i < spans.length; i += 2) {
            rise += below[spans[i + 1]] - below[spans[i]];
        }
        return rise + allGood;
    }
}
