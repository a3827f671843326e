package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.coordinator.bisect.search.BayesianSearch;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.PlainSearch;
import dev.ttfleet.coordinator.bisect.search.Search;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a bisect turns runs into verdicts, and when it stops.
 *
 * @param byOutputs whether a commit is bad when its output files differ between runs
 * @param confidence how sure a flaky or calibrated search must be
 * @param maxRuns null for no limit
 */
public record Rules(
        Method method,
        @Nullable Metric metric,
        boolean byOutputs,
        Policy onHang,
        Policy onBuildFailure,
        double confidence,
        @Nullable Integer maxRuns) {

    public enum Method {
        /** One verdict settles a commit. */
        PLAIN,
        /** Bad commits fail more often than good ones. */
        FLAKY,
        /** Bad commits have a worse metric than good ones on the same board. */
        CALIBRATED
    }

    public enum Policy {
        BAD,
        UNTESTABLE
    }

    public enum Better {
        HIGHER,
        LOWER
    }

    /**
     * A number in the test's output.
     *
     * @param threshold the worst value that is still good; null to calibrate
     * @param minChange the smallest regression that calibration looks for, as a fraction
     */
    public record Metric(String pattern, @Nullable Double threshold, Better better, double minChange) {
        /** What a unit's runs call it. */
        public static final String NAME = "metric";

        boolean misses(double value) {
            return threshold != null && (better == Better.HIGHER ? value < threshold : value > threshold);
        }
    }

    public Rules withBuildFailure(Policy policy) {
        return new Rules(method, metric, byOutputs, onHang, policy, confidence, maxRuns);
    }

    Search search(Graph graph, BitSet skipped) {
        return switch (method) {
            case PLAIN -> new PlainSearch(graph, skipped, metric != null);
            case FLAKY -> BayesianSearch.ofFailureRates(graph, skipped, confidence);
            case CALIBRATED -> {
                Metric measured = Objects.requireNonNull(metric);
                yield BayesianSearch.ofMetric(
                        graph, skipped, confidence, measured.better() == Better.HIGHER, measured.minChange());
            }
        };
    }
}
