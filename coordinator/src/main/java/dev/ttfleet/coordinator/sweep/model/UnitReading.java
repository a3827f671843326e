package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Conclusion;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one unit's result says about the test.
 *
 * @param trouble why it says nothing; null if its runs count
 * @param evidence the line that decided its first failure
 */
public record UnitReading(
        Tally tally, @Nullable String trouble, @Nullable String evidence, Compiled compiled, List<Run> runs) {
    public static UnitReading of(Result result) {
        Tally tally = Tally.of(result.runs());
        String trouble = trouble(result, tally);
        String evidence = result.runs().stream()
                .filter(run -> run.verdict() != Verdict.PASS)
                .map(Run::evidence)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return new UnitReading(
                trouble == null ? tally : Tally.NONE, trouble, evidence, result.compiled(), result.runs());
    }

    /** The end of a job whose source does not build, if the result says so. */
    public static Optional<Conclusion> buildFailure(Result result) {
        return result.outcome() == Outcome.BUILD_FAILED
                ? Optional.of(new Conclusion(
                        "invalid",
                        Conclusion.Standing.FAILED,
                        "The build failed: " + Objects.requireNonNullElse(result.reason(), "see its log")))
                : Optional.empty();
    }

    private static @Nullable String trouble(Result result, Tally tally) {
        if (result.outcome() != Outcome.COMPLETED) {
            return Objects.requireNonNullElse(result.reason(), Json.word(result.outcome()));
        }
        if (tally.failures() > 0) {
            return null;
        }
        for (Run run : result.runs()) {
            if (run.verdict() == Verdict.SKIP || run.verdict() == Verdict.COMPILE_ERROR) {
                String what = run.verdict() == Verdict.SKIP ? "the test was skipped" : Measurement.COMPILE_ERROR;
                return run.evidence() == null ? what : what + ": " + run.evidence();
            }
        }
        return tally.runs() == 0 ? "no run gave a verdict" : null;
    }
}
