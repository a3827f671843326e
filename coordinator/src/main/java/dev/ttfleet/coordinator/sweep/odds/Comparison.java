package dev.ttfleet.coordinator.sweep.odds;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.statistics.distribution.HypergeometricDistribution;

/** How often a point failed on one board, and how often that board's baseline did. */
public record Comparison(Rate point, Rate baseline) {
    /**
     * The chance that the point takes at least this many of the failures on all these boards, if the delay changed nothing
     * on any of them. This is Fisher's test with a stratum for each board, so boards may differ in their rates, and one
     * where nothing failed weighs neither way.
     */
    public static double jointChance(List<Comparison> boards) {
        double[] sums = {1};
        int observed = 0;
        for (Comparison board : boards) {
            sums = board.addTo(sums);
            observed += board.point.failures();
        }
        return Math.min(1, Arrays.stream(sums, observed, sums.length).sum());
    }

    /** Given the chance of each number of the point's failures on other boards, those with this board too. */
    private double[] addTo(double[] sums) {
        int failures = point.failures() + baseline.failures();
        if (failures == 0) {
            return sums;
        }
        var shares = HypergeometricDistribution.of(point.runs() + baseline.runs(), failures, point.runs());
        var next = new double[sums.length + shares.getSupportUpperBound()];
        for (int here = 0; here <= shares.getSupportUpperBound(); here++) {
            double chance = shares.probability(here);
            for (int before = 0; before < sums.length; before++) {
                next[before + here] += sums[before] * chance;
            }
        }
        return next;
    }
}
