package dev.ttfleet.coordinator.bisect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.work.Verdict;
import java.util.HashMap;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Measures the builds that many tests share, and those that artefacts save. {@code bench/bisect} runs it. */
final class SharedBuildsBenchmark {
    private static final int COMMITS = 200;
    private static final FakeRepository LINE = FakeRepository.linear(COMMITS);

    /** Means over the trials. */
    record Builds(double right, double with, double without) {}

    private SharedBuildsBenchmark() {}

    static void print(int trials, long seed) {
        System.out.println("\n| Case, in 200 commits | Hosts x boards | Right | Builds | Without | Target |\n"
                + "|---".repeat(6) + "|");
        for (int[] fleet : new int[][] {{1, 8}, {2, 4}, {1, 1}}) {
            line(
                    "20 tests with 4 culprits, against 20 bisects",
                    fleet,
                    manyTests(trials, seed, fleet[0], fleet[1]),
                    "a quarter");
            line(
                    "Artefacts for nine commits in ten, beside the clean confirmation",
                    fleet,
                    artefacts(trials, seed, fleet[0], fleet[1], ""),
                    "2");
        }
    }

    private static void line(String name, int[] fleet, Builds builds, String target) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %d x %d | %.1f%% | %.1f | %.1f | %s |%n",
                name,
                fleet[0],
                fleet[1],
                100 * builds.right(),
                builds.with(),
                builds.without(),
                target);
    }

    static Builds manyTests(int trials, long seed, int hosts, int boards) {
        var random = new Random(seed);
        double right = 0;
        double together = 0;
        double apart = 0;
        for (int trial = 0; trial < trials; trial++) {
            int[] culprits = random.ints(1, COMMITS + 1).distinct().limit(4).toArray();
            Truth times = Truth.failing(commit -> false).withTimes(0.25, random);
            var tests = new HashMap<String, IntFunction<Verdict>>();
            var expected = new HashMap<String, String>();
            for (int test = 0; test < 20; test++) {
                int culprit = culprits[test % 4];
                tests.put("test.py::" + test, SimulatedTests.brokenFrom(culprit));
                expected.put("test.py::" + test, LINE.id(culprit));
                var alone = new SimulatedFleet(
                        LINE,
                        new Truth(
                                Truth.failing(commit -> commit >= culprit).outcomes(), times.broken(), times.seconds()),
                        hosts,
                        boards);
                apart +=
                        Bisected.run(LINE, LINE.plan("good: c0"), alone).fleet().builds();
            }
            var fleet = new SimulatedFleet(LINE, times, hosts, boards);
            fleet.tests = new SimulatedTests(tests);
            JsonNode rows = Bisected.run(LINE, LINE.plan("good: c0, each: test"), fleet)
                    .json()
                    .get("tests");
            right += rows.valueStream()
                            .collect(Collectors.toMap(
                                    it -> it.get("id").asText(),
                                    it -> it.get("culprit").asText()))
                            .equals(expected)
                    ? 1
                    : 0;
            together += fleet.builds();
        }
        return new Builds(right / trials, together / trials, apart / trials);
    }

    /** Without, the job has the same artefacts but no list of them. */
    static Builds artefacts(int trials, long seed, int hosts, int boards, String options) {
        var random = new Random(seed);
        double right = 0;
        double[] compiled = new double[2];
        for (int trial = 0; trial < trials; trial++) {
            int culprit = 1 + random.nextInt(COMMITS);
            Set<Integer> prebuilt = IntStream.rangeClosed(0, COMMITS)
                    .filter(unused -> random.nextInt(10) > 0)
                    .boxed()
                    .collect(Collectors.toSet());
            Truth truth = (options.isEmpty()
                            ? Truth.failing(commit -> commit >= culprit)
                            : Truth.noisy(commit -> commit >= culprit, -0.07, 0.02, random))
                    .withTimes(0.25, random);
            for (int side = 0; side < 2; side++) {
                var fleet = new SimulatedFleet(LINE, truth, hosts, boards);
                fleet.prebuilt = prebuilt::contains;
                Bisected bisect = Bisected.run(
                        LINE,
                        side == 0 ? LINE.planWithArtefacts("good: c0" + options) : LINE.plan("good: c0" + options),
                        fleet);
                right += side == 0 && bisect.culprit() == culprit ? 1 : 0;
                compiled[side] += fleet.commitsCompiled();
            }
        }
        return new Builds(right / trials, compiled[0] / trials, compiled[1] / trials);
    }
}
