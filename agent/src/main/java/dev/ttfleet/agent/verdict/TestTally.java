package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Verdict;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each test's own verdict within one run of pytest. */
final class TestTally {
    private final Map<String, Verdict> verdicts = new HashMap<>();

    /** The test that has been set up and has not reported on its call. */
    private @Nullable String open;

    /** {@code evidence} is all that the test has printed and raised so far. */
    void phase(PytestEvent event, Evidence evidence) {
        String test = event.test();
        if (test == null) {
            return;
        }
        boolean passed = "passed".equals(event.outcome());
        open = passed && "setup".equals(event.when()) ? test : null;
        if ("failed".equals(event.outcome())) {
            verdicts.merge(
                    test, evidence.ofFailure(true).map(it -> it.run().verdict()).orElse(Verdict.ERROR), Verdict::worse);
        } else if (!passed || "call".equals(event.when())) {
            verdicts.merge(test, passed ? Verdict.PASS : Verdict.SKIP, Verdict::worse);
        }
    }

    /** A test that hung or crashed never reported, and takes the verdict of its run. */
    Map<String, Verdict> verdicts(Verdict ofRun) {
        var all = new HashMap<>(verdicts);
        if (open != null && ofRun.compareTo(Verdict.PASS) > 0) {
            all.merge(open, ofRun, Verdict::worse);
        }
        return all;
    }
}
