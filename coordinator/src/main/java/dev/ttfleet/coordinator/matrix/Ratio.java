package dev.ttfleet.coordinator.matrix;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * A ratio estimated from pairs of runs, held as its logarithm.
 *
 * @param low and {@code high} bound its 95% interval; infinite for a single pair
 */
record Ratio(double log, double low, double high, int pairs) {
    private static final double TAIL = 0.025;
    private static final double Z = NormalDistribution.of(0, 1).inverseSurvivalProbability(TAIL);
    /** Past this many pairs, t needs no help, and the rank interval's square cost would show. */
    private static final int MOST_RANKED = 300;

    enum Verdict {
        BETTER,
        WORSE,
        SAME,
        INCONCLUSIVE
    }

    /** The interval covers both Student's t and Wilcoxon's signed-rank interval, as timings have heavy tails. */
    static Ratio of(double[] logs) {
        int n = logs.length;
        double mean = Arrays.stream(logs).average().orElseThrow();
        if (n < 2) {
            return new Ratio(mean, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, n);
        }
        double variance =
                Arrays.stream(logs).map(it -> (it - mean) * (it - mean)).sum() / (n - 1);
        double half = TDistribution.of(n - 1).inverseSurvivalProbability(TAIL) * Math.sqrt(variance / n);
        double low = mean - half;
        double high = mean + half;
        int cut = (int) Math.floor(n * (n + 1.0) / 4 - 0.5 - Z * Math.sqrt(n * (n + 1.0) * (2.0 * n + 1) / 24));
        if (cut >= 0 && n <= MOST_RANKED) {
            double[] midpoints = IntStream.range(0, n)
                    .boxed()
                    .flatMapToDouble(i -> IntStream.range(i, n).mapToDouble(j -> (logs[i] + logs[j]) / 2))
                    .sorted()
                    .toArray();
            low = Math.min(low, midpoints[cut]);
            high = Math.max(high, midpoints[midpoints.length - 1 - cut]);
        }
        return new Ratio(mean, low, high, n);
    }

    /** The geometric mean of independent ratios, for these very benchmarks. Their margins add in quadrature. */
    static Ratio mean(List<Ratio> ratios) {
        double log = ratios.stream().mapToDouble(Ratio::log).average().orElseThrow();
        double below = Math.sqrt(ratios.stream()
                        .mapToDouble(it -> Math.pow(it.log - it.low, 2))
                        .sum())
                / ratios.size();
        double above = Math.sqrt(ratios.stream()
                        .mapToDouble(it -> Math.pow(it.high - it.log, 2))
                        .sum())
                / ratios.size();
        return new Ratio(
                log,
                log - below,
                log + above,
                ratios.stream().mapToInt(Ratio::pairs).sum());
    }

    double value() {
        return Math.exp(log);
    }

    /** Its two ends; empty for a single pair. */
    List<Double> interval() {
        return Double.isFinite(low) ? List.of(Math.exp(low), Math.exp(high)) : List.of();
    }

    Verdict verdict(MatrixPlan.Better better, double margin) {
        if (Math.exp(low) >= 1 - margin && Math.exp(high) <= 1 + margin) {
            return Verdict.SAME;
        }
        if (low > 0 || high < 0) {
            return (low > 0) == (better == MatrixPlan.Better.HIGHER) ? Verdict.BETTER : Verdict.WORSE;
        }
        return Verdict.INCONCLUSIVE;
    }
}
