package dev.ttfleet.coordinator.bisect.descents;

import com.google.common.collect.Lists;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.job.Observation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One probe of a group of tests. It takes as many units as it needs to give each test a result of its own, since a
 * crash, a hang or a module that cannot be imported ends a process before its other tests have run.
 */
final class TestProbe {
    /** The reason given for a test that the commit does not have. */
    static final String ABSENT = "the commit has no such test";

    /** Their ids go to pytest in one variable. */
    private static final int TESTS_A_UNIT = 100;

    private final Map<Integer, List<String>> batches = new TreeMap<>();
    private final Map<String, Observation> results = new TreeMap<>();
    private final List<Observation> units = new ArrayList<>();
    private int made;

    /** With {@code alone}, each test gets a process of its own. */
    TestProbe(List<String> tests, boolean alone) {
        Lists.partition(tests, alone ? 1 : TESTS_A_UNIT).forEach(this::add);
    }

    private void add(List<String> tests) {
        batches.put(made++, tests);
    }

    /** The tests that are still to run, by the numbers of their units. */
    Map<Integer, List<String>> batches() {
        return batches;
    }

    /** Returns whether this was its last unit. */
    boolean observe(int batch, Observation observation) {
        List<String> tests = batches.remove(batch);
        if (tests == null) {
            return false;
        }
        units.add(observation);
        Result result = observation.result();
        var rest = new ArrayList<String>();
        for (String test : tests) {
            List<Run> own = result.runs().stream()
                    .filter(run -> run.tests().containsKey(test))
                    .map(run -> as(
                            run,
                            Objects.requireNonNull(run.tests().get(test)),
                            tests.size() == 1 ? run.evidence() : null))
                    .toList();
            if (own.isEmpty()) {
                rest.add(test);
            } else {
                put(test, observation, own);
            }
        }
        if (rest.size() == tests.size()) {
            noneReported(tests, observation);
        } else if (!rest.isEmpty()) {
            add(rest);
        }
        return batches.isEmpty();
    }

    private void noneReported(List<String> tests, Observation observation) {
        Result result = observation.result();
        Collection<List<String>> files = tests.stream()
                .collect(Collectors.groupingBy(TestProbe::fileOf, TreeMap::new, Collectors.toList()))
                .values();
        Run run = result.runs().isEmpty() ? null : result.runs().get(0);
        if (run != null && run.verdict() == Verdict.SKIP && Objects.equals(run.exitCode(), 0)) {
            // An id with no test in it is a module that could not be collected at the bad end.
            tests.forEach(test -> put(
                    test,
                    observation,
                    List.of(test.equals(fileOf(test)) ? as(run, Verdict.PASS, null) : as(run, Verdict.SKIP, ABSENT))));
        } else if (files.size() > 1 && mayComeFromOneTest(result)) {
            files.forEach(this::add);
        } else if (tests.size() > 1 && mayComeFromOneTest(result) && !result.failedToImport()) {
            tests.forEach(test -> add(List.of(test)));
        } else {
            tests.forEach(test -> put(test, observation, result.runs()));
        }
    }

    /** Whether one test may have caused what all were left with, as when it ran every host out of memory. */
    private static boolean mayComeFromOneTest(Result result) {
        return result.outcome() == Outcome.COMPLETED
                || (result.outcome() == Outcome.UNTESTABLE
                        && !result.lacksCommand()
                        && !String.valueOf(result.reason()).startsWith(Result.NOT_PREPARED));
    }

    private static String fileOf(String test) {
        return test.replaceFirst("::.*", "");
    }

    private static Run as(Run run, Verdict verdict, @Nullable String evidence) {
        return new Run(verdict, null, run.time(), evidence, run.metrics());
    }

    private void put(String test, Observation of, List<Run> runs) {
        Result whole = of.result();
        results.put(
                test,
                new Observation(
                        of.key(),
                        of.attempt(),
                        of.board(),
                        new Result(
                                whole.outcome(),
                                whole.reason(),
                                runs,
                                whole.timings(),
                                whole.compiled(),
                                whole.breakage()),
                        null));
    }

    /** The tests, divided by their results, with one observation for each part. The first part has the probe's build. */
    Map<List<String>, Observation> parts(String key, Rules rules) {
        Map<List<Object>, List<String>> alike = new LinkedHashMap<>();
        results.forEach((test, observation) -> alike.computeIfAbsent(
                        gist(observation.result(), rules), unused -> new ArrayList<>())
                .add(test));
        Timings build = units.stream()
                .flatMap(it -> Stream.ofNullable(it.preparation()))
                .findFirst()
                .orElse(null);
        var parts = new LinkedHashMap<List<String>, Observation>();
        for (List<String> tests : alike.values()) {
            Observation first = Objects.requireNonNull(results.get(tests.get(0)));
            parts.put(
                    tests,
                    new Observation(
                            key, first.attempt(), first.board(), first.result(), parts.isEmpty() ? build : null));
        }
        return parts;
    }

    /** All of a result that bears on its verdict. */
    private static List<Object> gist(Result result, Rules rules) {
        return List.of(
                result.outcome(),
                result.failedToImport(),
                result.runs().stream()
                        .map(run -> List.of(
                                run.verdict().compareTo(Verdict.PASS) <= 0
                                                || (run.verdict() == Verdict.HANG && rules.onHang() != Rules.Policy.BAD)
                                        ? run.verdict()
                                        : Verdict.ERROR,
                                ABSENT.equals(run.evidence()),
                                run.metrics().containsKey(Capture.SEEN)))
                        .collect(Collectors.toSet()));
    }
}
