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
 * @param wedged whether the board is known to need a reset
 * @param provisional whether the fault is the board's only until the test fails so again; then the run counts
 */
public record Judgement(Run run, @Nullable Outcome fault, boolean wedged, boolean provisional) {
    static Judgement of(Verdict verdict, @Nullable String evidence) {
        return new Judgement(
                new Run(verdict, null, Duration.ZERO, evidence, Map.of()), null, verdict == Verdict.HANG, false);
    }

    static Judgement fault(Outcome outcome, String reason) {
        return new Judgement(of(Verdict.ERROR, reason).run(), outcome, outcome == Outcome.BOARD_FAULT, false);
    }

    /** The same failure, put down to the board for now. */
    Judgement blamingBoard(boolean knownWedge) {
        return new Judgement(run, Outcome.BOARD_FAULT, wedged || knownWedge, true);
    }

    /** What it comes to if no test's body had begun. A kernel that does not compile, or a skip, is never the board's doing. */
    Judgement beforeBody() {
        return fault != null || run.verdict().compareTo(Verdict.PASS) <= 0 || run.verdict() == Verdict.COMPILE_ERROR
                ? this
                : blamingBoard(false);
    }

    /** The run itself, where the board is not in doubt. */
    public Judgement asVerdict() {
        return new Judgement(run, null, wedged, false);
    }

    Judgement needingReset(boolean does) {
        return new Judgement(run, fault, does, provisional);
    }

    public Judgement with(Run other) {
        return new Judgement(other, fault, wedged, provisional);
    }

    Judgement measured(
            @Nullable Integer exitCode,
            Duration time,
            Map<String, Double> metrics,
            Map<String, Verdict> tests,
            boolean masked) {
        var finite = new HashMap<>(metrics);
        finite.values().removeIf(value -> !Double.isFinite(value));
        return with(
                new Run(run.verdict(), exitCode, time, run.evidence(), finite, Map.of(), tests, masked, run.digest()));
    }

    /** Whether no further run may follow. */
    public boolean endsUnit() {
        Verdict verdict = run.verdict();
        return fault != null || wedged || verdict == Verdict.SKIP || verdict == Verdict.COMPILE_ERROR;
    }
}
