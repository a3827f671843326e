package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.UserPattern;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.bisect.level.Rules.Method;
import dev.ttfleet.coordinator.bisect.level.Rules.Metric;
import dev.ttfleet.coordinator.bisect.level.Rules.Policy;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import dev.ttfleet.coordinator.job.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Median;
import org.jspecify.annotations.Nullable;

/** Reads a unit's result by a job's rules. */
final class ResultReader {
    /** A reading, and what made it bad or left a run unscored. */
    record Ruling(Reading reading, @Nullable String reason) {}

    private final Rules rules;

    ResultReader(Rules rules) {
        this.rules = rules;
    }

    Ruling rule(int node, Observation observation) {
        Result result = observation.result();
        Board board = observation.board();
        boolean brokenImport = result.failedToImport()
                && rules.metric() == null
                && !rules.byOutputs()
                && !rules.lessons().contains(Rules.Lesson.GOOD_END_LACKS_IMPORT);
        if (brokenImport
                && rules.lessons().contains(Rules.Lesson.EXIT_CODE_DECIDES)
                && String.valueOf(result.reason()).startsWith(Result.NOT_IMPORTED + Result.MASKED)) {
            return new Ruling(new Reading(node, board, Mark.GOOD, 1, 0, List.of()), null);
        }
        if ((brokenImport || (result.outcome() == Outcome.BUILD_FAILED && rules.onBuildFailure() == Policy.BAD))
                && hasSoughtError(result)) {
            return new Ruling(new Reading(node, board, Mark.BAD, 1, 1, List.of()), result.reason());
        }
        String reason = result.outcome() == Outcome.COMPLETED ? null : result.reason();
        List<Run> runs = result.outcome() == Outcome.COMPLETED
                ? result.runs().stream().map(this::asMeant).toList()
                : List.of();
        if (rules.byOutputs() && !runs.isEmpty()) {
            return Stability.rule(node, board, runs);
        }
        Metric metric = rules.metric();
        var values = new ArrayList<Double>();
        int scored = 0;
        int failures = 0;
        boolean failed = false;
        for (Run run : runs) {
            String objection = objection(run);
            if (objection != null) {
                reason = objection;
                continue;
            }
            scored++;
            if (run.verdict() != Verdict.PASS) {
                failures++;
                failed = true;
                reason = describe(run);
            } else if (metric != null) {
                double value = Objects.requireNonNull(run.metrics().get(Metric.NAME));
                values.add(value);
                failures += metric.misses(value) ? 1 : 0;
            }
        }
        Mark mark = scored == 0 ? Mark.UNTESTABLE : failed ? Mark.BAD : mark(values);
        return new Ruling(new Reading(node, board, mark, scored, failures, List.copyOf(values)), reason);
    }

    private boolean hasSoughtError(Result result) {
        String sought = rules.badIf();
        Breakage build = result.breakage();
        try {
            return sought == null
                    || Stream.concat(
                                    Stream.ofNullable(result.reason()),
                                    build == null ? Stream.empty() : build.errors().stream())
                            .anyMatch(UserPattern.compile(sought)::foundIn);
        } catch (UserPattern.TooSlowException e) {
            return false;
        }
    }

    /** A failure that the ends have shown to be beside the point is a pass. */
    private Run asMeant(Run run) {
        boolean filtered = run.masked()
                && run.verdict() != Verdict.HANG
                && rules.lessons().contains(Rules.Lesson.EXIT_CODE_DECIDES);
        boolean measured = run.verdict() == Verdict.MISMATCH
                && run.metrics().containsKey(Metric.NAME)
                && rules.lessons().contains(Rules.Lesson.ASSERTS_ON_METRIC);
        return filtered || measured
                ? new Run(Verdict.PASS, run.exitCode(), run.time(), null, run.metrics())
                        .withProducts(run.outputs(), run.tests())
                : run;
    }

    private Mark mark(List<Double> values) {
        Metric metric = rules.metric();
        if (metric == null) {
            return Mark.GOOD;
        }
        if (rules.method() == Method.CALIBRATED) {
            return Mark.MEASURED;
        }
        double median = Median.withDefaults()
                .evaluate(values.stream().mapToDouble(Double::doubleValue).toArray());
        return metric.misses(median) ? Mark.BAD : Mark.GOOD;
    }

    /** Why a run cannot be scored, if it cannot. */
    private @Nullable String objection(Run run) {
        if (rules.badIf() != null
                && run.verdict().compareTo(Verdict.PASS) > 0
                && !run.metrics().containsKey(Capture.SEEN)) {
            return "a failure that does not match bad_if: " + describe(run);
        }
        if (run.verdict() == Verdict.HANG) {
            return rules.onHang() == Policy.BAD ? null : describe(run);
        }
        if (run.verdict() == Verdict.SKIP) {
            return describe(run);
        }
        if (rules.metric() == null) {
            return null;
        }
        if (run.verdict() != Verdict.PASS) {
            return describe(run);
        }
        Double value = run.metrics().get(Metric.NAME);
        if (value == null || !Double.isFinite(value)) {
            return "the output has no number that matches the metric's pattern";
        }
        return rules.method() == Method.CALIBRATED && value <= 0
                ? "the metric is " + value + "; without a threshold it must be above zero"
                : null;
    }

    static String describe(Run run) {
        String verdict = Json.word(run.verdict());
        if (run.evidence() != null) {
            return verdict + ": " + run.evidence();
        }
        return run.exitCode() == null ? verdict : verdict + ": exit code " + run.exitCode();
    }
}
