package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.bisect.search.BayesianSearch;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.PlainSearch;
import dev.ttfleet.coordinator.bisect.search.Search;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a bisect turns runs into verdicts, and when it stops.
 *
 * @param byOutputs whether a commit is bad when its output files differ between runs
 * @param confidence how sure a flaky or calibrated search must be
 * @param maxRuns null for no limit
 * @param lessons what the ends have shown
 * @param findsFix whether the older end is the one that fails. A search still calls the newer side bad
 * @param badIf what the output of a failure must match, or else it is untestable
 */
public record Rules(
        Method method,
        @Nullable Metric metric,
        boolean byOutputs,
        Policy onHang,
        Policy onBuildFailure,
        double confidence,
        @Nullable Integer maxRuns,
        Set<Lesson> lessons,
        boolean findsFix,
        @Nullable String badIf) {
    /** The default budget of a flaky or calibrated search. */
    public static final int MAX_RUNS = 1000;

    /** How to read a kind of result that could mean two things. */
    public enum Lesson {
        /** The command fails at the bad end, so where it exits with 0, a failure inside pytest is not the one that is sought. */
        EXIT_CODE_DECIDES,
        /** The bad end prints its metric and then fails an assertion, so such a run has a value. */
        ASSERTS_ON_METRIC,
        /** The good end cannot import the test, so a commit that cannot is not bad. */
        GOOD_END_LACKS_IMPORT
    }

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

    /** What a plain search's rules become for a test that has turned out to be flaky. */
    public Rules asFlaky() {
        return new Rules(
                Method.FLAKY,
                metric,
                byOutputs,
                onHang,
                onBuildFailure,
                confidence,
                Objects.requireNonNullElse(maxRuns, MAX_RUNS),
                lessons,
                findsFix,
                badIf);
    }

    /** Whether the metric is sought to fall. */
    public boolean seeksFall() {
        return (Objects.requireNonNull(metric).better() == Better.HIGHER) != findsFix;
    }

    /** Turns a probe's mark into the search's, or back. */
    public Mark oriented(Mark mark) {
        return findsFix ? mark.opposite() : mark;
    }

    /** What reports call an end. */
    public String end(boolean newer) {
        return (findsFix ? (newer ? "new" : "old") : (newer ? "bad" : "good")) + " end";
    }

    public Rules withBuildFailure(Policy policy) {
        return new Rules(method, metric, byOutputs, onHang, policy, confidence, maxRuns, lessons, findsFix, badIf);
    }

    /** The same rules, with what a commit's result teaches if it is an end. */
    Rules learn(boolean olderEnd, boolean newerEnd, Result result) {
        boolean goodEnd = findsFix ? newerEnd : olderEnd;
        boolean badEnd = findsFix ? olderEnd : newerEnd;
        var known = new HashSet<>(lessons);
        if (goodEnd && result.failedToImport()) {
            known.add(Lesson.GOOD_END_LACKS_IMPORT);
        }
        for (Run run : badEnd ? result.runs() : List.<Run>of()) {
            if (run.verdict().compareTo(Verdict.PASS) > 0 && run.verdict() != Verdict.HANG && !run.masked()) {
                known.add(Lesson.EXIT_CODE_DECIDES);
            }
            if (run.verdict() == Verdict.MISMATCH && run.metrics().containsKey(Metric.NAME)) {
                known.add(Lesson.ASSERTS_ON_METRIC);
            }
        }
        return new Rules(
                method,
                metric,
                byOutputs,
                onHang,
                onBuildFailure,
                confidence,
                maxRuns,
                Set.copyOf(known),
                findsFix,
                badIf);
    }

    /** A search is ten times as sure that there is a culprit as of which it is, and of two commits only the first is asked. */
    Rules forConfirming() {
        return new Rules(
                method,
                metric,
                byOutputs,
                onHang,
                onBuildFailure,
                Math.max(0.9, 1 - 10 * (1 - confidence)),
                maxRuns,
                lessons,
                findsFix,
                badIf);
    }

    Search search(Graph graph, BitSet skipped, BitSet prebuilt, Set<String> soundHosts) {
        return switch (method) {
            case PLAIN -> new PlainSearch(graph, skipped, prebuilt, metric != null, soundHosts);
            case FLAKY -> BayesianSearch.ofFailureRates(graph, skipped, prebuilt, confidence, !findsFix);
            case CALIBRATED ->
                BayesianSearch.ofMetric(
                        graph,
                        skipped,
                        prebuilt,
                        confidence,
                        seeksFall(),
                        Objects.requireNonNull(metric).minChange());
        };
    }
}
