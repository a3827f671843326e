package dev.ttfleet.coordinator.sweep.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Locale;
import org.apache.commons.statistics.inference.AlternativeHypothesis;
import org.apache.commons.statistics.inference.FisherExactTest;
import org.apache.commons.statistics.interval.BinomialConfidenceInterval;
import org.apache.commons.statistics.interval.Interval;

/** So many failures in so many runs. */
public record Rate(int failures, int runs) {
    private static final double OUTSIDE_INTERVAL = 0.05;
    private static final FisherExactTest GREATER =
            FisherExactTest.withDefaults().with(AlternativeHypothesis.GREATER_THAN);

    @JsonProperty("rate")
    public double value() {
        return runs == 0 ? 0 : (double) failures / runs;
    }

    /** Wilson's 95% interval: its lower end, then its upper. */
    @JsonProperty("interval")
    public List<Double> interval() {
        if (runs == 0) {
            return List.of(0.0, 1.0);
        }
        Interval interval = BinomialConfidenceInterval.WILSON_SCORE.fromErrorRate(runs, failures, OUTSIDE_INTERVAL);
        return List.of(rounded(interval.getLowerBound()), rounded(interval.getUpperBound()));
    }

    /** Fisher's one-sided exact test that this rate is above another; 1 where it is not even so in the sample. */
    public double chanceAbove(Rate other) {
        if (other.runs == 0 || value() <= other.value()) {
            return 1;
        }
        return GREATER.test(new int[][] {{failures, runs - failures}, {other.failures, other.runs - other.failures}})
                .getPValue();
    }

    /** The lowest failure rate that so many clean runs rule out with 95% confidence. */
    public static double ruledOutBy(long cleanRuns) {
        return 1 - Math.pow(OUTSIDE_INTERVAL, 1.0 / Math.max(1, cleanRuns));
    }

    public static String percent(double share) {
        boolean nearAnEnd = (share > 0 && share < 0.0095) || (share > 0.995 && share < 1);
        return String.format(Locale.ROOT, nearAnEnd ? "%.2f%%" : "%.0f%%", 100 * share);
    }

    /** Such as "18/20". */
    public String fraction() {
        return failures + "/" + runs;
    }

    /** Such as "18/20 = 90% (70% to 97%)". */
    public String withInterval() {
        List<Double> ends = interval();
        return fraction() + " = " + percent(value()) + " (" + percent(ends.get(0)) + " to " + percent(ends.get(1))
                + ")";
    }

    private static double rounded(double share) {
        return (double) Math.round(share * 10_000) / 10_000;
    }
}
