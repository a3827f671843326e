package dev.ttfleet.coordinator.sweep;

import static dev.ttfleet.coordinator.sweep.SuiteBoards.PUSH;
import static dev.ttfleet.coordinator.sweep.SuiteBoards.RESERVE;
import static dev.ttfleet.coordinator.sweep.SuiteBoards.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.sweep.SuiteBoards.Ending;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

/** Sweeps with {@code each: test}. */
class SuiteSweepTest {
    private static final String SITE = "op/kernels/r.cpp:" + PUSH;

    private final SuiteBoards suite = new SuiteBoards();

    @BeforeEach
    void addTests() {
        suite.add("t.py::a", "op", "1", 300);
        suite.add("t.py::b", "op", "1", 100);
        suite.add("t.py::c", "op", "2", 200);
        suite.add("t.py::d", "rare", "1", 200);
    }

    /** In the kernels of op, the reader is late by at least so much more than unpack. */
    private void plantRace(int least, Ending ending) {
        suite.race = (test, delays) ->
                !test.endsWith("d") && delays.getOrDefault(PUSH, 0) - delays.getOrDefault(WAIT, 0) >= least
                        ? ending
                        : Ending.PASS;
    }

    private static Map<String, String> byTest(Rack rack, String field) {
        return rack.json()
                .get("tests")
                .valueStream()
                .collect(Collectors.toMap(
                        it -> it.get("id").asText().replace("t.py::", ""),
                        it -> it.path(field).asText()));
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"DRIFT", "MISMATCH", "HANG"})
    void oneRaceInThreeTestsIsOneFindingAndIsConfirmedOnTheCheapest(Ending ending) {
        plantRace(51, ending);
        Rack rack = suite.sweep("delays: live", 3);

        assertThat(rack.json().get("findings")).hasSize(1);
        JsonNode finding = rack.json().at("/findings/0");
        assertThat(finding.get("id").asText()).isEqualTo(SITE);
        assertThat(finding.get("kind").asText()).isEqualTo(Json.word(ending));
        assertThat(finding.get("test").asText()).isEqualTo("t.py::b");
        assertThat(texts(finding.get("tests"))).containsExactlyInAnyOrder("t.py::a", "t.py::b", "t.py::c");
        assertThat(finding.at("/compiled/failures").asInt()).isPositive();
        assertThat(finding.get("cured_by").findValuesAsText("position"))
                .containsExactly("c.cpp:kernel_main:cb_wait_front");
        assertThat(byTest(rack, "outcome"))
                .isEqualTo(Map.of("a", "finding", "b", "finding", "c", "finding", "d", "clean"));
        assertThat(rack.json().get("points")).isEmpty();
        assertThat(rack.finish().standing()).isEqualTo(Conclusion.Standing.FINDING);
    }

    @Test
    void sitesThatTheSameDelayCuresAreOneFinding() {
        suite.race = (test, delays) -> test.endsWith("d")
                        && delays.getOrDefault(PUSH, 0) + delays.getOrDefault(RESERVE, 0) - delays.getOrDefault(WAIT, 0)
                                > 50
                ? Ending.MISMATCH
                : Ending.PASS;
        JsonNode findings = suite.sweep("delays: live", 2).json().get("findings");

        assertThat(findings).hasSize(1);
        assertThat(List.of(
                        findings.at("/0/id").asText(),
                        findings.at("/0/also_at/0").asText()))
                .containsExactlyInAnyOrder("rare/kernels/r.cpp:" + PUSH, "rare/kernels/r.cpp:" + RESERVE);
    }

    @Test
    void twoRacesOfOneTestStayApart() {
        suite.race = (test, delays) -> test.endsWith("d")
                        && (delays.containsKey(RESERVE)
                                || delays.getOrDefault(PUSH, 0) - delays.getOrDefault(WAIT, 0) > 50)
                ? Ending.MISMATCH
                : Ending.PASS;
        assertThat(suite.sweep("delays: live", 2).json().get("findings")).hasSize(2);
    }

    @Test
    void testsThatCannotBeSweptAreListedWithTheReasonAndStopNothing() {
        suite.add("t.py::skips", "op", "1", 100);
        suite.add("t.py::fails", "op", "1", 100);
        suite.add("t.py::cpu", "", "", 100);
        suite.add("t.py::varies", "op", "3", 100);
        suite.add("t.py::siteless", "bare", "1", 100);
        suite.add("broken.py", "op", "1", 100);
        suite.jobs.files.put("bare/kernels/r.cpp", "int no_entry;\n");
        suite.race = (test, delays) -> switch (test) {
            case "t.py::skips" -> Ending.SKIP;
            case "t.py::fails" -> Ending.MISMATCH;
            case "t.py::varies" -> Ending.VARY;
            default -> Ending.PASS;
        };
        Rack rack = suite.sweep("delays: live", 2);

        assertThat(byTest(rack, "outcome"))
                .containsAllEntriesOf(Map.of(
                        "skips",
                        "skipped",
                        "fails",
                        "fails-undelayed",
                        "cpu",
                        "not-hooked",
                        "siteless",
                        "not-hooked",
                        "broken.py",
                        "fails-undelayed",
                        "varies",
                        "clean",
                        "a",
                        "clean",
                        "d",
                        "clean"));
        Map<String, String> reasons = byTest(rack, "reason");
        assertThat(reasons).containsEntry("fails", "the test says MISMATCH").containsEntry("cpu", "it ran no kernel");
        assertThat(reasons.get("siteless")).contains("has no entry");
        assertThat(byTest(rack, "drift")).containsEntry("varies", "varies").containsEntry("a", "compared");
        assertThat(rack.finish().outcome()).isEqualTo("nothing-reproduced");
    }

    @Test
    void aTestThatHangsAtEveryDelayTakesFewResets() {
        var hangs = new AtomicInteger();
        suite.race = (test, delays) ->
                test.endsWith("d") && !delays.isEmpty() && hangs.incrementAndGet() > 0 ? Ending.HANG : Ending.PASS;
        Rack rack = suite.sweep("delays: live", 2);

        assertThat(hangs.get()).isLessThan(20);
        assertThat(byTest(rack, "reason").get("d")).contains("hung 3 times");
        assertThat(byTest(rack, "covered").get("c")).startsWith("5 of 5 sites passed at 103 of 103 counts");
    }

    @Test
    void testsWithTheSameKernelsShareTheirPointsAndRareKernelsComeFirst() {
        suite.sweep("delays: live", 1);

        assertThat(suite.tried.get(0)).startsWith("t.py::d");
        assertThat(suite.tried.stream()
                        .filter(it -> it.matches("t.py::[ab] .*"))
                        .map(it -> it.substring(8)))
                .hasSize(515)
                .doesNotHaveDuplicates();
    }

    @Test
    void everyTestHasAFirstLookBeforeAnyHasALongOneAndTheBudgetEndsTheSweep() {
        IntStream.range(0, 20).forEach(it -> suite.add("t.py::n" + it, "op", "v" + it % 7, 100));
        suite.jobs.runs = 10;
        Rack rack = suite.sweep("budget: 10m", 1);

        List<Integer> sizes = rack.observations.stream()
                .filter(it -> it.key().matches(".*@(probe|look)/.*"))
                .map(it -> it.result().runs().size())
                .toList();
        assertThat(sizes.subList(0, 24)).allMatch(it -> it < 50);
        assertThat(sizes.get(24)).isGreaterThan(50);
        assertThat(byTest(rack, "outcome").values()).containsOnly("clean");
        assertThat(rack.elapsed()).isBetween(Duration.ofMinutes(10), Duration.ofMinutes(11));
        assertThat(rack.json().get("out_of_budget").asBoolean()).isTrue();
    }

    @Test
    void aBudgetTooShortForAllLeavesTheOthersForTheNextNight() {
        IntStream.range(0, 60).forEach(it -> suite.add("t.py::n" + it, "op", "v" + it, 100));
        Set<String> first = Maps.filterValues(byTest(suite.sweep("budget: 3m", 1), "outcome"), "clean"::equals)
                .keySet();
        Set<String> second = Maps.filterValues(byTest(suite.sweep("budget: 3m", 1), "outcome"), "clean"::equals)
                .keySet();

        assertThat(first).isNotEmpty();
        assertThat(second).isNotEmpty().doesNotContainAnyElementsOf(first);
    }

    @Test
    void aBudgetThatEndsBeforeAnyDelayIsNotClean() {
        assertThat(suite.sweep("budget: 6s", 1).finish().outcome()).isEqualTo("incomplete");
    }

    @Test
    void theNextNightTriesOtherCountsUnlessTheKernelsHaveChanged() {
        suite.cases.keySet().retainAll(Set.of("t.py::d"));
        Rack night = suite.sweep("budget: 25s", 1);
        List<String> first = List.copyOf(suite.tried);
        Rack next = suite.sweep("budget: 25s", 1);

        assertThat(byTest(night, "covered").get("d"))
                .isEqualTo(
                        "5 of 5 sites passed at 7 of 103 counts. That rules out a race there that fails always over a window of 16 counts.");
        assertThat(suite.tried).hasSameSizeAs(first).doesNotContainAnyElementsOf(first);
        assertThat(byTest(next, "covered").get("d")).contains("at 14 of 103 counts (7 in earlier sweeps)");

        suite.add("t.py::d", "rare", "recompiled", 200);
        suite.sweep("budget: 25s", 1);
        assertThat(suite.tried).isEqualTo(first);
    }

    @Test
    void aRaceAtOneCountIsFoundAgainTheNextNight() {
        suite.race = (test, delays) ->
                test.endsWith("d") && delays.getOrDefault(PUSH, 0) == 71 ? Ending.MISMATCH : Ending.PASS;
        for (int night = 0; night < 3; night++) {
            assertThat(suite.sweep("budget: 100s", 1).json().get("findings"))
                    .as("night %d", night)
                    .hasSize(1);
        }
    }

    @Test
    void changedSinceKeepsToTheTestsOfAChangedKernelOrHeader() {
        String changed = "delays: live, counts: 100, changed_since: main, changed_files: ";
        assertThat(byTest(suite.sweep(changed + "[rare/api.h]", 2), "outcome"))
                .isEqualTo(Map.of("a", "unchanged", "b", "unchanged", "c", "unchanged", "d", "clean"));

        Rack known = suite.sweep(changed + "[rare]", 2);
        assertThat(known.observations.stream().filter(it -> it.key().endsWith("@first")))
                .as("the others' kernels are remembered")
                .hasSize(1);

        Rack fresh = suite.sweep(changed + "[new/kernels/r.cpp]", 2);
        assertThat(fresh.observations.stream().filter(it -> it.key().endsWith("@first")))
                .as("any test may run a new kernel")
                .hasSize(4);
        assertThat(fresh.finish().standing()).isEqualTo(Conclusion.Standing.CLEAN);
        assertThat(byTest(suite.sweep(changed + "[tests/t.py]", 2), "outcome").values())
                .containsOnly("clean");
        assertThat(byTest(suite.sweep(changed + "[]", 2), "outcome").values()).containsOnly("unchanged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "\uFEFF# known\r\n\r\n  %s  # since May\r\n"})
    void aKnownFindingIsReportedAndFailsNothing(String file) {
        plantRace(51, Ending.MISMATCH);
        suite.jobs.files.put("known.txt", file.formatted(SITE));
        Rack rack = suite.sweep("delays: live, known: known.txt", 2);

        assertThat(rack.finish().standing()).isEqualTo(Conclusion.Standing.CLEAN);
        assertThat(rack.json().at("/findings/0/known").asBoolean()).isTrue();
        assertThat(rack.report("junit")).contains("tests=\"4\" failures=\"0\"");
    }

    @Test
    void reportsForCiHaveEveryTestAndKeepItsNameAsText() throws Exception {
        suite.add("t.py::e[<b>|&*x*]", "op", "1", 100);
        plantRace(51, Ending.DRIFT);
        Rack rack = suite.sweep("delays: live", 2);

        var xml = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(rack.report("junit"))));
        assertThat(xml.getElementsByTagName("testcase").getLength()).isEqualTo(5);
        assertThat(xml.getElementsByTagName("failure").getLength()).isEqualTo(4);
        assertThat(xml.getElementsByTagName("failure").item(0).getTextContent())
                .contains("ttfleet replay 7 f0@" + PUSH, "does not wait for it");
        assertThat(rack.report("md"))
                .contains("e\\[\\<b\\>\\|\\&\\*x\\*\\]", "\n" + SITE + "\n", "ttfleet replay 7 f0@" + PUSH);
    }

    @Test
    void aDriftIsReplayedMinimizedAndExportedOnItsOwnTest() {
        plantRace(51, Ending.DRIFT);
        Rack rack = suite.sweep("delays: live", 2);

        assertThat(rack.followUp("replay", "{}").finish().message()).contains("Reproduced", "drift in 50/50");
        assertThat(rack.followUp("minimize", "parameters: {WIDTH: 4}").finish().message())
                .contains("WIDTH=1", "drift in 30/30");
        assertThat(rack.export("{}").get("reproduce.sh")).contains("tests='[\"t.py::b\"]'", "drift=yes");
        assertThat(rack.diff("k0@" + WAIT + ":live:7")).contains("/kernels/c.cpp", ".rept 7");
        assertThatThrownBy(() -> rack.diff("k9@reader:start:1")).hasMessageContaining("this suite has no point");
    }

    @Test
    void whereHooksCannotBeLiveTheyAreCompiled() {
        suite.live = false;
        plantRace(51, Ending.DRIFT);
        JsonNode findings = suite.sweep("counts: [10, 100]", 2).json().get("findings");

        assertThat(findings)
                .singleElement()
                .satisfies(it -> assertThat(
                                it.get("id").asText() + " " + it.get("delays").asText())
                        .isEqualTo(SITE + " compiled"));
    }

    @Test
    void autoGoesOnWithCompiledPointsOnlyWithoutABudget() {
        suite.sweep("counts: 100, budget: 1h", 1);
        int live = suite.tried.size();
        suite.sweep("counts: 100", 1);
        assertThat(suite.tried).hasSize(live + 3 * 5);
    }

    @Test
    void aRestartAtAnyMomentKnowsTheSame() {
        plantRace(51, Ending.DRIFT);
        Rack rack = suite.rack("budget: 1m", 3);
        rack.afterEachResult = () -> {
            Planner fresh = rack.freshPlanner();
            rack.journal.forEach(it -> it.accept(fresh));
            assertThat(rack.report(fresh, "overview")).isEqualTo(rack.report("overview"));
        };
        assertThat(rack.finish().outcome()).isEqualTo("reproduced");
    }

    @Test
    void noiseGivesNoFinding() {
        IntStream.range(0, 40).forEach(it -> suite.add("t.py::n" + it, "op" + it % 8, "v" + it, 100));
        var random = new SplittableRandom(5);
        suite.race = (test, delays) -> random.nextDouble() < 0.03 ? Ending.MISMATCH : Ending.PASS;
        assertThat(suite.sweep("delays: live", 4).json().get("findings")).isEmpty();
    }

    @Test
    void moreTestsThanOneResultListsAreAllListed() {
        IntStream.range(0, Trial.MOST_LISTED).forEach(it -> suite.add("t.py::n" + it, "op", "1", 100));
        assertThat(suite.sweep("budget: 30s", 1).json().get("tests")).hasSize(Trial.MOST_LISTED + 4);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "each: test, escalate: [pairs]|is for a sweep of one test",
                "known: k.txt|applies only to a suite",
                "each: file|must be one of test",
                "each: test, known: k.txt|the source has no such file",
                "each: test, hooks: manual|must be auto",
                "budget: soon|must be a time"
            })
    void slipsAreRefused(String keys, String why) {
        assertThatThrownBy(() -> suite.jobs.plan(keys)).hasMessageContaining(why);
    }

    @Test
    void aSiteThatTheFirstTestNeverRunsIsTriedInTheOthers() {
        suite.neverRuns = "t.py::a " + PUSH;
        suite.race = (test, delays) -> test.endsWith("b") && delays.containsKey(PUSH) ? Ending.MISMATCH : Ending.PASS;
        assertThat(texts(suite.sweep("delays: live", 1).json().at("/findings/0/tests")))
                .containsExactly("t.py::b");
    }

    @Test
    void aRaceThatOnlyPlainNopsShowIsConfirmedWithThem() {
        suite.onlyPlainNopsFail = true;
        plantRace(51, Ending.MISMATCH);
        assertThat(suite.sweep("counts: 100", 2).json().get("findings").findValuesAsText("delays"))
                .containsExactly("compiled");
    }

    @Test
    void aKnownHangDoesNotHideANewOne() {
        suite.jobs.files.put("known.txt", "rare/kernels/r.cpp:" + RESERVE);
        suite.race = (test, delays) -> test.endsWith("d") && (delays.containsKey(RESERVE) || delays.containsKey(PUSH))
                ? Ending.HANG
                : Ending.PASS;
        assertThat(suite.sweep("delays: live, known: known.txt", 1)
                        .json()
                        .get("findings")
                        .findValuesAsText("known"))
                .containsExactlyInAnyOrder("true", "false");
    }

    @Test
    void countsThatAHookMissedAreNotClaimedTheNextNight() {
        suite.neverRuns = "t.py::b " + PUSH;
        suite.sweep("delays: live", 1);
        suite.neverRuns = "";
        assertThat(byTest(suite.sweep("delays: live", 1), "covered").get("b")).startsWith("4 of 5 sites");
    }

    @Test
    void everySweepEndsWhateverItsTestsDo() {
        IntStream.range(0, 8).forEach(it -> suite.add("t.py::n" + it, "op", "v" + it % 3, 100 + it));
        for (int seed = 0; seed < 40; seed++) {
            var random = new SplittableRandom(seed);
            int racy = random.nextInt();
            double noise = seed % 4 * 0.02;
            suite.jobs.carried.clear();
            suite.race = (test, delays) -> random.nextDouble() < noise
                    ? List.of(Ending.values()).get(random.nextInt(Ending.values().length))
                    : delays.keySet().stream()
                                    .anyMatch(site -> Math.floorMod(((test + site).hashCode() * racy) >> 8, 3) == 0)
                            ? List.of(Ending.values()).get(Math.floorMod(test.hashCode(), 2) + 3)
                            : Ending.PASS;
            Rack rack = suite.sweep("counts: 1-6" + (seed % 3 == 0 ? ", budget: 2m" : ""), 1 + seed % 3);
            assertThat(byTest(rack, "outcome").values()).as("seed %d", seed).hasSize(12);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MISMATCH", "HANG"})
    void aTestThatFailsWithIdleHooksIsNotClean(Ending ending) {
        suite.withLiveHooks = Map.of("t.py::b", ending, "t.py::d", ending);
        Rack rack = suite.sweep("budget: 10m", 2);

        assertThat(byTest(rack, "outcome")).containsEntry("d", "unconfirmed").containsEntry("c", "clean");
        assertThat(byTest(rack, "outcome").get("b")).isNotEqualTo("clean");
        assertThat(List.of("b", "d"))
                .allSatisfy(test -> assertThat(byTest(rack, "reason").get(test))
                        .contains("failed with idle live hooks", "the test says " + ending));
    }
}
