package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one run came to: a verdict, or a fault that is not the test's.
 *
 * @param fault null if the run counts; otherwise how the attempt ends, and the run's evidence says why
 * @param wedged whether the board needs a reset
 */
public record Judgement(Run run, @Nullable Outcome fault, boolean wedged) {
    static Judgement of(Verdict verdict, @Nullable String evidence) {
        return new Judgement(new Run(verdict, null, Duration.ZERO, evidence, Map.of()), null, verdict == Verdict.HANG);
    }

    static Judgement fault(Outcome outcome, String reason) {
        return new Judgement(
                new Run(Verdict.ERROR, null, Duration.ZERO, reason, Map.of()), outcome, outcome == Outcome.BOARD_FAULT);
    }

    Judgement measured(
            @Nullable Integer exitCode, Duration time, Map<String, Double> metrics, Map<String, Verdict> tests) {
        var finite = new HashMap<>(metrics);
        finite.values().removeIf(value -> !Double.isFinite(value));
        return new Judgement(
                new Run(run.verdict(), exitCode, time, run.evidence(), finite, Map.of(), tests), fault, wedged);
    }

    /** Whether no further run may follow. */
    public boolean endsUnit() {
        Verdict verdict = run.verdict();
        return fault != null || verdict == Verdict.HANG || verdict == Verdict.SKIP || verdict == Verdict.COMPILE_ERROR;
    }
}
