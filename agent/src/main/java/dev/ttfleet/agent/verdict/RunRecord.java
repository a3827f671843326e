package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is known of one run within a process. */
final class RunRecord {
    /** What the process printed during the run. Where pytest captures nothing, each setup and each body has its own part. */
    private final SortedMap<Integer, Evidence> parts = new TreeMap<>();

    /** {@code evidence} is the test's message and captured output; {@code early} says that its setup failed. */
    private record Failure(Evidence evidence, int part, String gist, boolean early) {}

    private final List<Failure> failures = new ArrayList<>();

    /** The captured output of all its tests. */
    private Evidence captured = new Evidence();

    /** That of the present test's setup, or of its body once that has begun. */
    private Evidence test = new Evidence();

    private boolean testFailed;
    private @Nullable String skipReason;

    final TestTally tally = new TestTally();
    private boolean anyPassed;
    private boolean reachedCall;
    private boolean inBody;
    private boolean bodySinceFailure;
    boolean begun;
    boolean ended;
    Duration time = Duration.ZERO;
    Run.@Nullable Digest digest;

    Evidence part(int number) {
        return parts.computeIfAbsent(number, it -> new Evidence());
    }

    void phase(PytestEvent event, Evidence output, Evidence message) {
        String text = gist(Objects.toString(event.message(), ""));
        boolean setup = "setup".equals(event.when());
        boolean call = "call".equals(event.when());
        begun = true;
        ended = false;
        captured = captured.and(output);
        test = test.and(output);
        reachedCall |= call;
        bodySinceFailure |= call && failed();
        if ("failed".equals(event.outcome())) {
            test = test.and(message);
            Failure first =
                    testFailed ? failures.remove(failures.size() - 1) : new Failure(test, event.part(), text, setup);
            failures.add(new Failure(test, first.part(), first.gist(), first.early()));
            testFailed = true;
        } else if ("skipped".equals(event.outcome())) {
            skipReason = text;
        } else {
            anyPassed |= call && "passed".equals(event.outcome());
        }
        tally.phase(event, test);
        inBody = call || (setup && "passed".equals(event.outcome()));
        // Once the body runs, what was logged at open explains nothing.
        if (!call && (inBody || !setup)) {
            test = new Evidence();
            testFailed = false;
        }
    }

    /** Takes the failure of a run that the plugin made for its own ends, which counts only if the board is wedged. */
    void unjudged(Evidence failure) {
        if (failure.ofFailure(true).filter(Judgement::wedged).isPresent()) {
            failures.add(new Failure(failure, 0, "", false));
        }
    }

    /** Takes what pytest had captured of a test that never reported. */
    void unreported(Evidence output) {
        captured = captured.and(output);
        test = test.and(output);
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
        return !failures.isEmpty();
    }

    /** Whether a test's fixtures are made, and it has not ended. */
    boolean inBody() {
        return inBody;
    }

    /** Whether its first failure was in a fixture, and no later test showed that the board works. */
    boolean failedBeforeBody() {
        return failed()
                && !bodySinceFailure
                && (failures.get(0).early()
                        || failures.get(0).evidence().lineOf(Sign.OPENING).isPresent());
    }

    Evidence all() {
        return parts.values().stream().reduce(new Evidence(), Evidence::and).and(captured);
    }

    /** What was printed since the last setup or test ended. */
    Evidence latest() {
        return part(parts.isEmpty() ? 0 : parts.lastKey()).and(test);
    }

    /** The worst of the tests that have reported. The first hang or fault decides, as it may have caused the rest. */
    Judgement judge(boolean boardWorked) {
        Judgement worst = anyPassed ? all().ofSuccess() : Judgement.of(Verdict.SKIP, skipReason);
        for (Failure failure : failures) {
            Judgement one = failure.evidence()
                    .and(parts.getOrDefault(failure.part(), new Evidence()))
                    .ofFailure(boardWorked || reachedCall)
                    .orElseGet(() -> Judgement.of(Verdict.ERROR, failure.gist()));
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
