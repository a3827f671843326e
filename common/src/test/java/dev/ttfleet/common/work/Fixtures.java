package dev.ttfleet.common.work;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Plain values of the records in this package, for the tests of every module. */
public final class Fixtures {
    public static final Needs ANY_BOARD = new Needs(List.of(), List.of(), false);

    private Fixtures() {}

    /** One run of a command, with nothing else set. */
    public static Trial trial(String command, Duration timeout) {
        return new Trial(
                command,
                null,
                null,
                "",
                Map.of(),
                1,
                0,
                timeout,
                null,
                Trial.Dispatch.FAST,
                Trial.Repeat.NEW_PROCESS,
                Trial.VisibleDevices.AUTO,
                Trial.Workspace.VIEW,
                List.of(),
                Capture.NOTHING,
                false,
                List.of());
    }

    public static Build build(String command, String fetch, Duration timeout, Map<String, String> env) {
        return new Build(command, fetch, timeout, env, false);
    }

    public static Run run(Verdict verdict) {
        return new Run(verdict, null, Duration.ZERO, null, Map.of());
    }

    public static Result completed(List<Run> runs, Timings timings) {
        return new Result(Outcome.COMPLETED, null, runs, timings, Compiled.UNKNOWN, null);
    }
}
