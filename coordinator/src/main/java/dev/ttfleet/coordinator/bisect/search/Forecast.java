package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.coordinator.bisect.search.Posterior.Group;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/**
 * What one more run of each node would tell about the culprit, beyond what the runs that are open will tell.
 *
 * <p>A run tells as much as the suppositions disagree on its result. Open runs are allowed for by treating the expected
 * results as jointly normal: a decisive test then spreads its runs over the range, and a weak one piles them up.
 */
final class Forecast {
    private final Graph graph;
    private final Model model;
    private final Posterior posterior;
    private final double[] mean;
    private final double[] variance;
    private final double[] information;
    /** The part of each variance that the open runs leave. */
    private final double[] remaining;
    /** The columns of a Cholesky factor, one for each node with open runs. */
    private final List<double[]> explained = new ArrayList<>();

    Forecast(Graph graph, Model model, Posterior posterior) {
        this.graph = graph;
        this.model = model;
        this.posterior = posterior;
        mean = expect(result -> result);
        variance = expect(result -> result * result);
        information = expect(model::doubt);
        for (int node = 0; node < graph.size(); node++) {
            variance[node] = Math.max(0, variance[node] - mean[node] * mean[node]);
            information[node] = Math.max(0, model.doubt(mean[node]) - information[node]);
        }
        remaining = variance.clone();
    }

    private Forecast(Forecast other) {
        graph = other.graph;
        model = other.model;
        posterior = other.posterior;
        mean = other.mean;
        variance = other.variance;
        information = other.information;
        remaining = variance.clone();
    }

    /** One that allows for no open runs yet. */
    Forecast copy() {
        return new Forecast(this);
    }

    /** What a run would tell if no other were open. */
    double alone(int node) {
        return information[node];
    }

    /** What the most telling run would. */
    double most(double[] testability) {
        double most = 0;
        for (int node = 0; node < graph.size(); node++) {
            most = Math.max(most, information[node] * testability[node]);
        }
        return most;
    }

    double beyondOpenRuns(int node) {
        return variance[node] > 0 ? information[node] * Math.max(0, remaining[node]) / variance[node] : 0;
    }

    void allowFor(int probed, int runs) {
        ToDoubleFunction<Group> ifGood = group -> group.fit().ifGood();
        double[] column = expect(
                result -> result,
                ifGood,
                (group, candidate) -> graph.reaches(probed, candidate)
                        ? group.fit().ifBad()
                        : group.fit().ifGood());
        double noise = Math.max(1e-6, model.noise(mean[probed])) / runs;
        double scale = 1 / Math.sqrt(Math.max(0, remaining[probed]) + noise);
        for (int node = 0; node < graph.size(); node++) {
            column[node] -= mean[node] * mean[probed];
        }
        for (double[] earlier : explained) {
            for (int node = 0; node < graph.size(); node++) {
                column[node] -= earlier[node] * earlier[probed];
            }
        }
        for (int node = 0; node < graph.size(); node++) {
            column[node] *= scale;
            remaining[node] -= column[node] * column[node];
        }
        explained.add(column);
    }

    private interface Factor {
        double of(Group group, int candidate);
    }

    private double[] expect(DoubleUnaryOperator function) {
        return expect(function, group -> 1, (group, candidate) -> 1);
    }

    /** For each node, the posterior mean of a function of its expected result, times a factor for each supposition. */
    private double[] expect(DoubleUnaryOperator function, ToDoubleFunction<Group> ifNone, Factor factor) {
        Group none = posterior.none();
        double allGood = none.mass() * function.applyAsDouble(none.fit().ifGood()) * ifNone.applyAsDouble(none);
        double[] rise = new double[graph.size()];
        for (Group group : posterior.groups()) {
            BitSet members = group.members();
            double each = group.mass() / members.cardinality();
            double good = function.applyAsDouble(group.fit().ifGood());
            double bad = function.applyAsDouble(group.fit().ifBad());
            for (int node = members.nextSetBit(0); node >= 0; node = members.nextSetBit(node + 1)) {
                double weight = each * factor.of(group, node);
                allGood += weight * good;
                rise[node] = weight * (bad - good);
            }
        }
        double[] expected = graph.sums(rise);
        for (int node = 0; node < expected.length; node++) {
            expected[node] += allGood;
        }
        return expected;
    }
}
