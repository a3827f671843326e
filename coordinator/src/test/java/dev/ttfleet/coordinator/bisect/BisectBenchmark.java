package dev.ttfleet.coordinator.bisect;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Measures the real planner on a simulated clock. {@code bench/bisect} runs it. */
public final class BisectBenchmark {
    private static final String FLAKY = ", flaky: true";
    private static final String METRIC = ", metric: {pattern: x}";

    /** One row of the table. Where the truth has no culprit, naming none is right. */
    record Case(
            String name,
            int commits,
            int hosts,
            int boardsEach,
            String options,
            boolean hasCulprit,
            BiFunction<IntPredicate, Random, Truth> truth) {
        Case on(int hostCount, int boards) {
            return new Case(name, commits, hostCount, boards, options, hasCulprit, truth);
        }
    }

    /** Shares of the trials, and means over them. */
    record Score(
            double right,
            double wrong,
            double undecided,
            double runs,
            double commitsBuilt,
            double builds,
            double speedUp) {}

    static final Case PLAIN = new Case("Plain", 256, 1, 8, "", true, (bad, random) -> Truth.failing(bad));
    static final Case FLAKY_TEST = flaky("Flaky, 30% against 2%", true, 0.02, 0.3);
    static final Case NOISY_METRIC = metric("Metric, 7% worse, 2% noise", true, -0.07);
    static final Case ALWAYS_FLAKY = flaky("No culprit, fails 20%", false, 0.2, 0.2);
    static final Case STEADY_METRIC = metric("No culprit, metric with 2% noise", false, 0);

    private static final List<Case> CASES = List.of(
            PLAIN,
            PLAIN.on(2, 4),
            PLAIN.on(1, 3),
            PLAIN.on(1, 16),
            FLAKY_TEST,
            FLAKY_TEST.on(2, 4),
            FLAKY_TEST.on(1, 1),
            flaky("Flaky, 30% against never", true, 0, 0.3),
            faultyHost("Flaky, 30% against 2%; one host fails 50%", true, 0.02, 0.3, 0.5),
            NOISY_METRIC,
            NOISY_METRIC.on(2, 4),
            metric("Metric, 20% worse, 2% noise", true, -0.2),
            ALWAYS_FLAKY,
            faultyHost("No culprit, fails 20%; one host fails 80%", false, 0.2, 0.2, 0.8),
            flaky("No culprit, fails 2%", false, 0.02, 0.02),
            STEADY_METRIC);

    private BisectBenchmark() {}

    private static Case flaky(String name, boolean hasCulprit, double goodRate, double badRate) {
        return new Case(
                name, 64, 1, 8, FLAKY, hasCulprit, (bad, random) -> Truth.flaky(bad, goodRate, badRate, random));
    }

    private static Case faultyHost(String name, boolean hasCulprit, double goodRate, double badRate, double hostRate) {
        return new Case(
                name,
                64,
                2,
                4,
                FLAKY,
                hasCulprit,
                (bad, random) -> Truth.flaky(bad, goodRate, badRate, random)
                        .withFaulty("host" + random.nextInt(2), hostRate, random));
    }

    private static Case metric(String name, boolean hasCulprit, double change) {
        return new Case(name, 64, 1, 8, METRIC, hasCulprit, (bad, random) -> Truth.noisy(bad, change, 0.02, random));
    }

    /** Takes the trials for each row (a flaky one, which costs far more, gets half), a seed, and a pattern for the rows' names. */
    public static void main(String[] arguments) {
        int trials = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        long seed = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1;
        Pattern rows = Pattern.compile(arguments.length > 2 ? arguments[2] : "");
        System.out.println(
                "| Case | Commits | Hosts x boards | Right | Wrong commit | No answer | Runs | Commits built | Builds | Speed-up |");
        System.out.println("|---".repeat(10) + "|");
        CASES.parallelStream()
                .filter(row -> rows.matcher(row.name()).find())
                .map(row -> line(row, measure(row, row.options().equals(FLAKY) ? (trials + 1) / 2 : trials, seed)))
                .forEachOrdered(System.out::print);
        if (rows.matcher("Shared builds").find()) {
            SharedBuildsBenchmark.print((trials + 9) / 10, seed);
        }
    }

    private static String line(Case row, Score score) {
        return String.format(
                Locale.ROOT,
                "| %s | %d | %d x %d | %.1f%% | %.1f%% | %.1f%% | %.0f | %.1f | %.1f | %s |%n",
                row.name(),
                row.commits(),
                row.hosts(),
                row.boardsEach(),
                100 * score.right(),
                100 * score.wrong(),
                100 * score.undecided(),
                score.runs(),
                score.commitsBuilt(),
                score.builds(),
                row.options().isEmpty() ? String.format(Locale.ROOT, "%.2fx", score.speedUp()) : "");
    }

    static Score measure(Case row, int trials, long seed) {
        FakeRepository repository = FakeRepository.linear(row.commits());
        BisectPlan plan = repository.plan("good: c0" + row.options());
        var random = new Random(seed);
        double right = 0;
        double wrong = 0;
        double undecided = 0;
        double runs = 0;
        double commitsBuilt = 0;
        double builds = 0;
        double serial = 0;
        double parallel = 0;
        for (int trial = 0; trial < trials; trial++) {
            int culprit = 1 + random.nextInt(row.commits());
            Truth truth = row.truth().apply(commit -> commit >= culprit, random).withTimes(0.25, random);
            var fleet = new SimulatedFleet(repository, truth, row.hosts(), row.boardsEach());
            Bisected bisect = Bisected.run(repository, plan, fleet);
            boolean isRight = row.hasCulprit()
                    ? bisect.culprit() == culprit
                    : bisect.outcome().equals("no-culprit");
            right += isRight ? 1 : 0;
            wrong += !isRight && bisect.culprit() >= 0 ? 1 : 0;
            undecided += bisect.outcome().equals("inconclusive") ? 1 : 0;
            runs += fleet.runs();
            commitsBuilt += fleet.commitsBuilt();
            builds += fleet.builds();
            serial += SimulatedFleet.serialSeconds(truth, row.commits(), culprit);
            parallel += fleet.seconds();
        }
        return new Score(
                right / trials,
                wrong / trials,
                undecided / trials,
                runs / trials,
                commitsBuilt / trials,
                builds / trials,
                serial / parallel);
    }
}
