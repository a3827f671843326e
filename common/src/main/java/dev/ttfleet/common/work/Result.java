package dev.ttfleet.common.work;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The evidence from one attempt, of a unit or of a build.
 *
 * @param reason what went wrong, fit to show to the user; with {@code COMPLETED}, which evidence did not come with it
 * @param runs with a fault of the board: those that count if the test turns out to be its cause
 * @param breakage for a build that exited with an error
 */
public record Result(
        Outcome outcome,
        @Nullable String reason,
        List<Run> runs,
        Timings timings,
        Compiled compiled,
        @Nullable Breakage breakage) {
    /** Starts the reason of a test that could not be imported, which may be the host's fault or the commit's. */
    public static final String NOT_IMPORTED = "pytest could not import the tests: ";

    /** Starts the reason of a command whose program or script is missing. */
    public static final String NOT_STARTED = "the command could not be started (exit code ";

    /** Starts the reason of a pytest that gave up, as it does when its tests are missing. */
    public static final String NOT_RUN = "pytest could not run the tests (exit code ";

    /** Starts the reason of a unit whose tree no host could check out or build, through no fault of the commit. */
    public static final String NOT_PREPARED = "the tree could not be prepared on ";

    /** Follows {@link #NOT_IMPORTED} if the command hid that failure. */
    public static final String MASKED = "the command exited with 0 after ";

    public Result {
        runs = List.copyOf(runs);
    }

    public Result with(Breakage why) {
        return new Result(outcome, reason, runs, timings, compiled, why);
    }

    /** The same, with a note of evidence that the coordinator lacks. Another outcome keeps its own reason. */
    public Result lacking(String evidence) {
        return outcome == Outcome.COMPLETED
                ? new Result(
                        outcome,
                        reason == null ? evidence : reason + "; " + evidence,
                        runs,
                        timings,
                        compiled,
                        breakage)
                : this;
    }

    /** An attempt that has nothing to show but why. */
    public static Result without(Outcome outcome, String reason, Instant now) {
        return new Result(outcome, reason, List.of(), Timings.none(now), Compiled.UNKNOWN, null);
    }

    /** Whether no host could start its command, or pytest found none of its tests. */
    public boolean lacksCommand() {
        return outcome == Outcome.UNTESTABLE
                && reason != null
                && Stream.of(NOT_STARTED, NOT_RUN + "4", NOT_RUN + "5").anyMatch(reason::startsWith);
    }

    /** Whether no host could import its tests. */
    public boolean failedToImport() {
        return outcome == Outcome.UNTESTABLE && String.valueOf(reason).startsWith(NOT_IMPORTED);
    }
}
