package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.sweep.model.Suite;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.Fate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A suite's outcome, and the sentences that say it. */
final class SuiteSummary {
    private static final int FINDINGS_NAMED = 3;

    private SuiteSummary() {}

    static Conclusion conclusion(SuiteSnapshot suite) {
        List<SuiteSnapshot.Race> fresh =
                suite.races().stream().filter(it -> !it.known()).toList();
        Map<Fate, Long> fates = suite.fates();
        String tests = " " + Nouns.count(suite.tests().size(), "test") + ": "
                + fates.entrySet().stream()
                        .map(it -> it.getValue() + " " + Json.word(it.getKey()).replace('-', ' '))
                        .collect(Collectors.joining(", "))
                + ".";
        if (!fresh.isEmpty()) {
            String named = fresh.stream()
                    .limit(FINDINGS_NAMED)
                    .map(it -> it.finding().series().title() + " ("
                            + Json.word(it.finding().kind()) + ") in " + it.test())
                    .collect(Collectors.joining(", "));
            return new Conclusion(
                    "reproduced",
                    Conclusion.Standing.FINDING,
                    "Reproduced: " + named
                            + (fresh.size() > FINDINGS_NAMED
                                    ? " and " + (fresh.size() - FINDINGS_NAMED) + " more."
                                    : ".")
                            + tests);
        }
        if (!suite.races().isEmpty()) {
            return new Conclusion("reproduced", Conclusion.Standing.CLEAN, "Reproduced only known findings." + tests);
        }
        if (suite.runs() > 0) {
            return new Conclusion(
                    "nothing-reproduced",
                    Conclusion.Standing.CLEAN,
                    "Nothing reproduced in " + Nouns.count(suite.runs(), "delayed run") + "." + tests);
        }
        if (suite.tests().isEmpty() || fates.containsKey(Fate.NOT_REACHED)) {
            return Conclusion.incomplete(
                    "The budget ran out before the first delayed run." + (fates.isEmpty() ? "" : tests));
        }
        Suite.Changes changes = Objects.requireNonNull(suite.plan().suite()).changes();
        // A change that breaks its own tests has not been checked.
        boolean unaffected =
                changes != null && fates.containsKey(Fate.UNCHANGED) && !fates.containsKey(Fate.FAILS_UNDELAYED);
        return unaffected
                ? new Conclusion(
                        "nothing-reproduced",
                        Conclusion.Standing.CLEAN,
                        "No test that can be swept runs a changed file." + tests)
                : new Conclusion(
                        "invalid",
                        Conclusion.Standing.INVALID,
                        "Nothing valid ran; the report gives each test's reason." + tests);
    }
}
