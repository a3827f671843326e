package dev.ttfleet.coordinator.bisect.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Some nodes, and what one more run of each would tell beyond what the runs that are open will tell.
 *
 * <p>Open runs are allowed for by treating the expected results as jointly normal: a decisive test then spreads its runs
 * over the range, and a weak one piles them up.
 */
final class Shortlist {
    private final InformationGain forecast;
    private final int[] nodes;
    private final double[] mean;
    private final double[] variance;
    /** The part of each variance that the open runs leave. */
    private final double[] remaining;
    /** The columns of a Cholesky factor, one for each node with open runs. */
    private final List<double[]> explained = new ArrayList<>();

    /** The nodes are ascending, and include all that will have open runs. */
    Shortlist(InformationGain forecast, int[] nodes) {
        this.forecast = forecast;
        this.nodes = nodes;
        mean = new double[nodes.length];
        variance = new double[nodes.length];
        for (int place = 0; place < nodes.length; place++) {
            mean[place] = forecast.mean(nodes[place]);
            variance[place] = forecast.variance(nodes[place]);
        }
        remaining = variance.clone();
    }

    int size() {
        return nodes.length;
    }

    int node(int place) {
        return nodes[place];
    }

    double beyondOpenRuns(int place) {
        return variance[place] > 0 ? forecast.alone(nodes[place]) * Math.max(0, remaining[place]) / variance[place] : 0;
    }

    void allowFor(int node, int runs) {
        int probed = Arrays.binarySearch(nodes, node);
        Expectation products = forecast.productsWith(node);
        double noise = Math.max(1e-6, forecast.noise(node)) / runs;
        double scale = 1 / Math.sqrt(Math.max(0, remaining[probed]) + noise);
        double[] column = new double[nodes.length];
        for (int place = 0; place < column.length; place++) {
            column[place] = products.at(nodes[place]) - mean[place] * mean[probed];
        }
        for (double[] earlier : explained) {
            double shared = earlier[probed];
            for (int place = 0; place < column.length; place++) {
                column[place] -= earlier[place] * shared;
            }
        }
        for (int place = 0; place < column.length; place++) {
            column[place] *= scale;
            remaining[place] -= column[place] * column[place];
        }
        explained.add(column);
    }
}
