package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** A pytest suite whose tests each have a verdict at each commit; null where the test does not exist. */
final class SimulatedTests {
    final List<Map.Entry<Integer, List<String>>> processes = new ArrayList<>();
    private final Map<String, IntFunction<Verdict>> tests;

    SimulatedTests(Map<String, IntFunction<Verdict>> tests) {
        this.tests = new TreeMap<>(tests);
    }

    static IntFunction<Verdict> brokenFrom(int culprit) {
        return commit -> commit >= culprit ? Verdict.MISMATCH : Verdict.PASS;
    }

    /** A hang ends the process. */
    Run run(Trial trial, int commit) {
        var verdicts = new TreeMap<String, Verdict>();
        if (trial.tests().isEmpty()) {
            tests.keySet().forEach(test -> verdicts.put(test, Verdict.PASS));
        } else {
            processes.add(Map.entry(commit, trial.tests()));
        }
        for (String test : trial.tests()) {
            if (!verdicts.containsValue(Verdict.HANG)) {
                Optional.ofNullable(tests.get(test).apply(commit)).ifPresent(verdict -> verdicts.put(test, verdict));
            }
        }
        Verdict worst = verdicts.values().stream().reduce(Verdict.SKIP, Verdict::worse);
        return new Run(worst, worst.compareTo(Verdict.PASS) > 0 ? 1 : 0, Duration.ZERO, null, Map.of())
                .withProducts(Map.of(), verdicts);
    }
}
