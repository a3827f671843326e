package dev.ttfleet.coordinator.bisect;

import static dev.ttfleet.coordinator.bisect.SimulatedTests.brokenFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EachTestTest {
    private final FakeRepository line = FakeRepository.linear(64);
    private final Map<String, IntFunction<Verdict>> tests = new HashMap<>();

    private Bisected bisect(String keys) {
        var fleet = new SimulatedFleet(line, Truth.failing(commit -> false), 2, 4);
        fleet.tests = new SimulatedTests(tests);
        return Bisected.run(line, line.plan("good: c0, " + keys), fleet);
    }

    /** Each test's culprit, or else its outcome. */
    private Map<String, Object> answers(Bisected bisect) {
        return bisect.json()
                .get("tests")
                .valueStream()
                .collect(Collectors.toMap(
                        it -> it.get("id").asText(),
                        it -> it.get("culprit").isNull()
                                ? it.get("outcome").asText()
                                : line.number(it.get("culprit").asText())));
    }

    private void aNight() {
        tests.putAll(Map.of(
                "t.py::a",
                brokenFrom(9),
                "t.py::b",
                brokenFrom(9),
                "t.py::c",
                brokenFrom(50),
                "t.py::old",
                brokenFrom(0),
                "t.py::sound",
                brokenFrom(99),
                "t.py::added",
                commit -> commit < 30 ? null : Verdict.ERROR,
                "t.py::enabled",
                commit -> commit < 30 ? Verdict.SKIP : Verdict.ERROR,
                "a.py::hangs",
                commit -> commit < 20 ? Verdict.PASS : Verdict.HANG));
    }

    @Test
    void eachTestGetsItsCulpritOrItsPlaceApart() {
        aNight();
        Bisected bisect = bisect("each: test");

        assertThat(answers(bisect))
                .isEqualTo(Map.of(
                        "t.py::a",
                        9,
                        "t.py::b",
                        9,
                        "t.py::c",
                        50,
                        "a.py::hangs",
                        20,
                        "t.py::old",
                        "already-broken",
                        "t.py::added",
                        "new",
                        "t.py::enabled",
                        "untestable"));
        assertThat(bisect.outcome()).isEqualTo("found");
        assertThat(bisect.message())
                .startsWith("3 commits broke 4 tests: origin " + line.shortId(9) + " \"Change 9\" by Lab (2)")
                .contains("Passing at the bad end: 1");
        assertThat(bisect.json().get("culprit").isNull()).isTrue();
        assertThat(bisect.json().get("probes").findValuesAsText("id")).doesNotHaveDuplicates();
        assertThat(bisect.report("md"))
                .containsSubsequence(
                        "## origin " + line.shortId(9),
                        "t.py::a",
                        "t.py::b",
                        "## Already broken",
                        "t.py::old",
                        "## New",
                        "--with");
    }

    @Test
    void aProbeRunsOnlyTheTestsThatItCanTellSomethingAbout() {
        aNight();
        List<Map.Entry<Integer, List<String>>> processes = bisect("each: test").fleet().tests.processes;

        assertThat(processes)
                .filteredOn(it -> it.getValue().contains("t.py::sound"))
                .allMatch(it -> it.getKey() == 64);
        assertThat(processes)
                .filteredOn(it -> it.getKey() == 49)
                .isNotEmpty()
                .allMatch(it -> it.getValue().equals(List.of("t.py::c")));
        assertThat(processes)
                .as("a second opinion runs a test alone")
                .contains(Map.entry(9, List.of("t.py::a")), Map.entry(9, List.of("t.py::b")));
    }

    @Test
    void aRestartAtAnyPointReachesTheSameAnswers() {
        aNight();
        BisectPlan plan = line.plan("good: c0, each: test");
        var fleet = new SimulatedFleet(line, Truth.failing(commit -> false), 2, 4);
        fleet.tests = new SimulatedTests(tests);
        Planner planner = new BisectKind().planner(plan, 0);
        for (int step = 0; step < 2000 && planner.conclusion(fleet).isEmpty(); step++) {
            fleet.step(planner);
            planner = new BisectKind().planner(plan, 0);
            fleet.observations().forEach(planner::observe);
        }

        assertThat(answers(new Bisected(
                        line, planner, fleet, planner.conclusion(fleet).orElseThrow())))
                .isEqualTo(answers(bisect("each: test")));
        assertThat(fleet.observations()).extracting(Observation::key).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aFlakyTestGoesOnAsAFlakySearch(long seed) {
        var random = new Random(seed);
        tests.put("t.py::racy", commit -> commit >= 40 && random.nextDouble() < 0.3 ? Verdict.MISMATCH : Verdict.PASS);
        tests.put("t.py::steady", brokenFrom(7));
        tests.put("t.py::fluke", brokenFrom(99));

        assertThat(answers(bisect("tests: ['t::racy', 't::steady', 't::fluke']")))
                .isEqualTo(Map.of("t.py::racy", 40, "t.py::steady", 7, "t.py::fluke", "flaky"));
    }

    @Test
    void namesFromAJunitFileFindTheirTests() {
        String shortened = "d/t.py::long[xxxx...0123abcd";
        Stream.of("d/t.py::C::a[x/y.py::z]", "d/t.py::b", "d/t.py::unnamed", shortened)
                .forEach(id -> tests.put(id, brokenFrom(5)));
        Bisected bisect = bisect("tests: ['d.t.C::a[x/y.py::z]', 'd/t.py::b', 'd.t::long[xxxxxxxx]', 'd.t::gone']");

        assertThat(answers(bisect))
                .isEqualTo(Map.of(
                        "d/t.py::C::a[x/y.py::z]", 5, "d/t.py::b", 5, shortened, 5, "d.t::gone", "not-selected"));
        assertThat(bisect.json().get("culprit").asText()).isEqualTo(line.id(5));
    }

    @Test
    void aCommandThatListsNoTestSaysSo() {
        Bisected bisect = bisect("each: test");

        assertThat(bisect.outcome()).isEqualTo("inconclusive");
        assertThat(bisect.message()).contains("could not be listed", "needs a pytest command");
        assertThat(bisect.fleet().builds()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"each: test, find: fix", "tests: [a], metric: {pattern: x}"})
    void whatHasNoAnswerForEachTestIsRefused(String keys) {
        assertThatThrownBy(() -> line.plan("good: c0, " + keys)).hasMessageContaining("bisect one test at a time");
    }
}
