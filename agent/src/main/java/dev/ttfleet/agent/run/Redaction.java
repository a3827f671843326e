package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Secrets;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps what logs hide out of the text that a result quotes, which reports show. */
final class Redaction {
    private Redaction() {}

    static Result of(Result result, Secrets secrets) {
        return new Result(
                result.outcome(),
                of(result.reason(), secrets),
                result.runs().stream().map(run -> of(run, secrets)).toList(),
                result.timings(),
                result.compiled(),
                of(result.breakage(), secrets));
    }

    private static Run of(Run run, Secrets secrets) {
        var outputs = new TreeMap<String, Run.Output>();
        run.outputs()
                .forEach((path, output) -> outputs.put(
                        secrets.hiddenIn(path), new Run.Output(output.sha256(), of(output.text(), secrets))));
        var tests = new TreeMap<String, Verdict>();
        run.tests().forEach((name, verdict) -> tests.merge(secrets.hiddenIn(name), verdict, Verdict::worse));
        return new Run(
                run.verdict(),
                run.exitCode(),
                run.time(),
                of(run.evidence(), secrets),
                run.metrics(),
                outputs,
                tests,
                run.masked(),
                run.digest());
    }

    private static @Nullable String of(@Nullable String text, Secrets secrets) {
        return text == null ? null : secrets.hiddenIn(text);
    }

    /** A patch with a secret in it has been dropped already. */
    private static @Nullable Breakage of(@Nullable Breakage broken, Secrets secrets) {
        return broken == null
                ? null
                : new Breakage(
                        broken.errors().stream()
                                .map(line -> Objects.requireNonNull(of(line, secrets)))
                                .toList(),
                        broken.fix());
    }
}
