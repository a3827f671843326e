package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.HostFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** What a long range costs the coordinator, by the wall clock. {@code bench/long-range} runs it. */
public final class LongRangeBenchmark {
    private static final List<Integer> COMMITS = List.of(2_000, 20_000);
    private static final Duration REACH = Duration.ofMillis(200);
    private static final Duration RESTART = Duration.ofSeconds(10);

    private record Method(String name, String options, BiFunction<IntPredicate, Random, Truth> truth) {}

    private static final List<Method> METHODS = List.of(
            new Method("plain", "", (bad, random) -> Truth.failing(bad)),
            new Method("flaky", ", flaky: true", (bad, random) -> Truth.flaky(bad, 0.02, 0.3, random)),
            new Method("metric", ", metric: {pattern: x}", (bad, random) -> Truth.noisy(bad, -0.07, 0.02, random)));

    /** The deciding thread's time for each result, and the longest call, status, report and restart. */
    private record Costs(Duration perResult, Duration call, Duration status, Duration report, Duration restart) {}

    private LongRangeBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        METHODS.forEach(method -> measure(method, COMMITS.get(0), 1));
        System.out.println("| Measure | 2,000 commits | 20,000 commits | Reach | Holds |\n|---|---|---|---|---|");
        var shorter = new ArrayList<Costs>();
        var longer = new ArrayList<Costs>();
        for (Method method : METHODS) {
            List<Costs> few = onBothFleets(method, COMMITS.get(0));
            List<Costs> many = onBothFleets(method, COMMITS.get(1));
            row("Planning for one result, " + method.name(), worst(few, many, Costs::perResult), REACH);
            shorter.addAll(few);
            longer.addAll(many);
        }
        row("The longest call of a planner", worst(shorter, longer, Costs::call), REACH);
        row("The longest status", worst(shorter, longer, Costs::status), REACH);
        row("The longest report", worst(shorter, longer, Costs::report), REACH);
        row("Restoring the planner at a restart", worst(shorter, longer, Costs::restart), RESTART);
        row(
                "Reading the history at submission",
                List.of(submission(COMMITS.get(0)), submission(COMMITS.get(1))),
                RESTART);
    }

    private static List<Costs> onBothFleets(Method method, int commits) {
        return List.of(measure(method, commits, 1), measure(method, commits, 125));
    }

    private static List<Duration> worst(List<Costs> few, List<Costs> many, Function<Costs, Duration> cost) {
        return Stream.of(few, many)
                .map(all -> Collections.max(all.stream().map(cost).toList()))
                .toList();
    }

    private static void row(String measure, List<Duration> times, Duration reach) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1f ms | %.1f ms | %d ms | %s |%n",
                measure,
                times.get(0).toNanos() / 1e6,
                times.get(1).toNanos() / 1e6,
                reach.toMillis(),
                Collections.max(times).compareTo(reach) < 0 ? "yes" : "no");
    }

    private static Costs measure(Method method, int commits, int hosts) {
        FakeRepository repository = FakeRepository.linear(commits);
        BisectPlan plan = repository.plan("good: c0" + method.options());
        var random = new Random(1);
        Truth truth =
                method.truth().apply(commit -> commit >= commits * 0.37, random).withTimes(0.25, random);
        var fleet = new SimulatedFleet(repository, truth, hosts, 8);
        var planner = new Timed(new BisectKind().planner(plan, 0));
        // The first report lists every commit as a candidate, so it is the longest.
        Duration first = reports(planner.inner);
        fleet.run(planner);
        String stored = Json.text(plan);
        Duration restart = time(() -> fleet.observations()
                .forEach(new BisectKind().planner(Json.read(stored, BisectPlan.class), 0)::observe));
        return new Costs(
                planner.all.dividedBy(fleet.observations().size()),
                planner.longest,
                planner.status,
                longer(first, reports(planner.inner)),
                restart);
    }

    private static Duration reports(Planner planner) {
        return Stream.of("md", "json", "log")
                .map(format -> time(() -> Bisected.report(planner, format)))
                .reduce(Duration.ZERO, LongRangeBenchmark::longer);
    }

    /** From a mirror that is up to date, with the real git. */
    private static Duration submission(int commits) throws IOException {
        Path folder = Files.createTempDirectory("long-range");
        try (var sources = GitSources.open(folder.resolve("mirrors"), HostFiles.NONE)) {
            Git git = Git.in(Files.createDirectory(folder.resolve("op")));
            git.run("init", "--quiet", "--initial-branch=main");
            git.withInput(
                            "commit refs/heads/main\ncommitter Lab <lab@example.invalid> 1700000000 +0000\ndata 9\nA change\n\n"
                                    .repeat(commits + 1)
                                    .getBytes(StandardCharsets.UTF_8))
                    .run("fast-import", "--quiet");
            byte[] job = "{kind: bisect, source: {repo: '%s'}, test: {command: run}, bisect: {good: main~%d}}"
                    .formatted(folder.resolve("op"), commits)
                    .getBytes(StandardCharsets.UTF_8);
            var intake = new Intake(Kinds.all(), sources, false);
            intake.dryRun(job, "job");
            return time(() -> intake.order(job, "job", "user"));
        } finally {
            Folders.delete(folder);
        }
    }

    private static Duration time(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - began);
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }

    /** Times a planner, apart from the simulated fleet around it. */
    private static final class Timed implements Planner {
        private final Planner inner;
        private Duration all = Duration.ZERO;
        private Duration longest = Duration.ZERO;
        private Duration status = Duration.ZERO;

        Timed(Planner inner) {
            this.inner = inner;
        }

        private void count(Duration call) {
            all = all.plus(call);
            longest = longer(longest, call);
        }

        @Override
        public void observe(Observation observation) {
            count(time(() -> inner.observe(observation)));
            status = longer(status, time(inner::progress));
        }

        @Override
        public Iterator<Unit> wanted(Situation situation) {
            var units = new ArrayList<Unit>();
            count(time(() -> {
                inner.wanted(situation).forEachRemaining(units::add);
                inner.treesToKeep();
            }));
            return units.iterator();
        }

        @Override
        public boolean stillWants(String key) {
            return inner.stillWants(key);
        }

        @Override
        public Optional<Conclusion> conclusion(Situation situation) {
            return inner.conclusion(situation);
        }

        @Override
        public Progress progress() {
            return inner.progress();
        }

        @Override
        public Report report() {
            return inner.report();
        }
    }
}
