package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Logs;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps what logs hide out of the text that a result quotes, which reports show. */
final class Redaction {
    private Redaction() {}

    static Result of(Result result, Logs logs) {
        return new Result(
                result.outcome(),
                of(result.reason(), logs),
                result.runs().stream().map(run -> of(run, logs)).toList(),
                result.timings(),
                result.compiled(),
                of(result.breakage(), logs));
    }

    private static Run of(Run run, Logs logs) {
        var outputs = new TreeMap<>(run.outputs());
        outputs.replaceAll((path, output) -> new Run.Output(output.sha256(), of(output.text(), logs)));
        return new Run(
                run.verdict(),
                run.exitCode(),
                run.time(),
                of(run.evidence(), logs),
                run.metrics(),
                outputs,
                run.tests(),
                run.masked());
    }

    private static @Nullable String of(@Nullable String text, Logs logs) {
        return text == null ? null : logs.redact(text);
    }

    /** A patch with a secret in it has been dropped already. */
    private static @Nullable Breakage of(@Nullable Breakage broken, Logs logs) {
        return broken == null
                ? null
                : new Breakage(
                        broken.errors().stream()
                                .map(line -> Objects.requireNonNull(of(line, logs)))
                                .toList(),
                        broken.fix());
    }
}
