package dev.ttfleet.coordinator.bisect.search;

/** What one more run of each node would tell: the more the possible culprits disagree on its result, the more it tells. */
final class InformationGain {
    private final Graph graph;
    private final Model model;
    private final Posterior posterior;
    private final Expectation means;
    private final Expectation squares;
    private final double[] information;

    InformationGain(Graph graph, Model model, Posterior posterior) {
        this.graph = graph;
        this.model = model;
        this.posterior = posterior;
        means = Expectation.of(graph, posterior, result -> result);
        squares = Expectation.of(graph, posterior, result -> result * result);
        Expectation doubts = Expectation.of(graph, posterior, model::doubt);
        information = new double[graph.size()];
        for (int node = 0; node < information.length; node++) {
            information[node] = Math.max(0, model.doubt(means.at(node)) - doubts.at(node));
        }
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

    double mean(int node) {
        return means.at(node);
    }

    /** The variance of a node's expected result over the possible culprits. */
    double variance(int node) {
        double mean = mean(node);
        return Math.max(0, squares.at(node) - mean * mean);
    }

    /** The variance of one run around its expected result. */
    double noise(int node) {
        return model.noise(mean(node));
    }

    /** Of each node's expected result times this one's. */
    Expectation productsWith(int probed) {
        return Expectation.ofProduct(graph, posterior, probed);
    }
}
