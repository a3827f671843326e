package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.level.Rules.Metric;
import dev.ttfleet.coordinator.bisect.search.Graph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/** What a reader should know before trusting a bisect's answer. */
final class Warnings {
    private static final double DEVIATIONS = 3;
    /** Boards of one type differ by this share or more, however steady each of them is. */
    private static final double LEAST_NOISE = 0.01;

    private Warnings() {}

    static List<String> of(Findings findings) {
        var warnings = new ArrayList<String>();
        Setting.baseNote(findings.history().range()).ifPresent(warnings::add);
        int badEnd = findings.history().graph().badEnd();
        for (int end : new int[] {Graph.GOOD_END, badEnd}) {
            String name = end == badEnd ? "bad" : "good";
            nearThreshold(findings, end, name).ifPresent(warnings::add);
            if (findings.culprit().isPresent()
                    && findings.outlook().untestable().contains(end)) {
                warnings.add("The " + name + " end could not be tested; the answer rests on the commits between.");
            }
        }
        return warnings;
    }

    private static Optional<String> nearThreshold(Findings findings, int end, String name) {
        Metric metric = findings.rules().metric();
        Double threshold = metric == null ? null : metric.threshold();
        if (threshold == null) {
            return Optional.empty();
        }
        return findings.probesOf(end)
                .flatMap(probe -> probe.reading().values().stream())
                .min(Comparator.comparingDouble(value -> Math.abs(value - threshold)))
                .flatMap(value -> {
                    double noise = Math.max(
                            LEAST_NOISE * Math.abs(threshold), DEVIATIONS * spread(findings, value, threshold));
                    return Math.abs(value - threshold) >= noise
                            ? Optional.empty()
                            : Optional.of("The " + name + " end measured " + Figures.number(value)
                                    + ", within the noise (about " + Figures.rounded(noise) + ") of the threshold "
                                    + Figures.number(threshold) + ", so a verdict could flip. Move the threshold"
                                    + " between the ends, or leave it out to calibrate each board.");
                });
    }

    /** The standard deviation of the values that lie on the same side of the threshold as this one. */
    private static double spread(Findings findings, double value, double threshold) {
        double[] alike = findings.probes().stream()
                .flatMap(probe -> probe.reading().values().stream())
                .mapToDouble(Double::doubleValue)
                .filter(other -> (other < threshold) == (value < threshold))
                .toArray();
        return alike.length < 2 ? 0 : StandardDeviation.of(alike).getAsDouble();
    }
}
