package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known of one run within a process. */
final class RunRecord {
    /** What the process printed during the run. */
    final Evidence stream = new Evidence();

    /** The messages and captured output of the tests that failed, each apart from the others'. */
    private final List<Evidence> failures = new ArrayList<>();

    /** The captured output of all its tests. */
    Evidence captured = new Evidence();

    private Evidence test = new Evidence();
    private boolean testFailed;
    private @Nullable String firstFailure;
    private @Nullable String skipReason;
    final TestTally tally = new TestTally();
    boolean anyPassed;
    boolean reachedCall;
    boolean begun;
    boolean ended;
    Duration time = Duration.ZERO;

    void phase(PytestEvent event, Evidence output, Evidence message) {
        String text = gist(Objects.toString(event.message(), ""));
        if ("setup".equals(event.when())) {
            test = new Evidence();
            testFailed = false;
        }
        begun = true;
        ended = false;
        captured = captured.and(output);
        test = test.and(output);
        reachedCall |= "call".equals(event.when());
        if ("failed".equals(event.outcome())) {
            test = test.and(message);
            if (testFailed) {
                failures.remove(failures.size() - 1);
            }
            failures.add(test);
            testFailed = true;
            firstFailure = firstFailure == null ? text : firstFailure;
        } else if ("skipped".equals(event.outcome())) {
            skipReason = text;
        } else {
            anyPassed |= "call".equals(event.when()) && "passed".equals(event.outcome());
        }
        tally.phase(event, test);
    }

    /** An exception's first line. One of tt-metal's only says where it was thrown, and has its words after {@code info:}. */
    private static String gist(String message) {
        List<String> lines = message.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        int info = lines.indexOf("info:");
        if (info > 0 && info + 1 < lines.size()) {
            return Evidence.shorten(lines.get(0).replaceFirst("TT_\\w+ @ .*", "") + lines.get(info + 1));
        }
        return lines.isEmpty() ? "no reason given" : Evidence.shorten(lines.get(0));
    }

    boolean failed() {
        return firstFailure != null;
    }

    Evidence all() {
        return stream.and(captured);
    }

    /** The worst of the tests that have reported. The first hang or fault decides, as it may have caused the rest. */
    Judgement judge(boolean boardWorked) {
        Judgement worst = anyPassed ? all().ofSuccess() : Judgement.of(Verdict.SKIP, skipReason);
        for (Evidence failure : failures) {
            Judgement one = failure.and(stream)
                    .ofFailure(boardWorked || reachedCall)
                    .orElseGet(() -> Judgement.of(Verdict.ERROR, firstFailure));
            if (one.fault() != null || one.wedged()) {
                return one;
            }
            // A test that failed because it cannot run here is a skip, and gives the reason if no other ran.
            if (one.run().verdict().compareTo(worst.run().verdict()) > 0
                    || worst.run().verdict() == Verdict.SKIP) {
                worst = one;
            }
        }
        return worst;
    }
}
