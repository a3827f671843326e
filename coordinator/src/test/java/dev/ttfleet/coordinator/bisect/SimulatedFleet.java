package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a real planner on a simulated clock, by the scheduler's rules. Each host has a build slot for each board. */
final class SimulatedFleet implements Situation {
    private static final double TEST_SHARE = 0.1;
    private static final int MOST_EVENTS = 100_000;

    /** A clean build is another than an incremental one, and takes as long. */
    private record Made(int commit, boolean warm) {}

    private record Building(Made made, String host, double until) {}

    private record Testing(Unit unit, Board board, double until) {}

    private record Built(Made made, String host) {}

    private final FakeRepository repository;
    private final Truth truth;
    private final List<Board> boards = new ArrayList<>();
    private final List<String> hosts = new ArrayList<>();
    private final int slots;
    private final List<Building> building = new ArrayList<>();
    private final List<Testing> testing = new ArrayList<>();
    private final Map<Made, Set<String>> ready = new HashMap<>();
    private final Set<Built> unreported = new HashSet<>();
    private final List<Observation> observations = new ArrayList<>();
    private List<Unit> wanted = List.of();
    private double now;
    private int runs;
    private int builds;

    /** What the commands of a job with each or available would give. */
    SimulatedTests tests = new SimulatedTests(Map.of());

    IntPredicate prebuilt = commit -> false;

    private final Set<Integer> compiled = new HashSet<>();

    SimulatedFleet(FakeRepository repository, Truth truth, int hostCount, int boardsEach) {
        this.repository = repository;
        this.truth = truth;
        this.slots = boardsEach;
        for (int host = 0; host < hostCount; host++) {
            hosts.add("host" + host);
            for (int board = 0; board < boardsEach; board++) {
                String id = "board" + boards.size();
                boards.add(new Board(id, id, "host" + host, "n150", "wormhole", null, true));
            }
        }
    }

    Conclusion run(Planner planner) {
        for (int event = 0; event < MOST_EVENTS; event++) {
            Optional<Conclusion> conclusion = planner.conclusion(this);
            if (conclusion.isPresent()) {
                return conclusion.get();
            }
            step(planner);
        }
        throw new AssertionError("the search does not end: " + planner.progress());
    }

    /** Starts what the planner wants, and goes on to the next build or test that ends. */
    void step(Planner planner) {
        wanted = new ArrayList<>();
        planner.wanted(this).forEachRemaining(wanted::add);
        Set<String> underWay = underWay();
        wanted.removeIf(unit -> underWay.contains(unit.key()));
        building.removeIf(
                build -> wanted.stream().noneMatch(unit -> madeOf(unit.tree()).equals(build.made())));
        wanted.removeIf(this::startTest);
        var waiting = new HashMap<Made, Integer>();
        wanted.forEach(unit -> startBuild(unit, waiting.merge(madeOf(unit.tree()), 1, Integer::sum)));

        Optional<Building> build = building.stream().min(Comparator.comparingDouble(Building::until));
        Optional<Testing> test = testing.stream().min(Comparator.comparingDouble(Testing::until));
        if (test.isPresent()
                && (build.isEmpty() || test.get().until() <= build.get().until())) {
            finish(test.get(), planner);
        } else {
            finish(build.orElseThrow(() -> new AssertionError("stalled: " + planner.progress())), planner);
        }
    }

    private boolean startTest(Unit unit) {
        Set<String> hostsReady = hostsWith(unit.tree());
        for (Board board : boards) {
            if (hostsReady.contains(board.host())
                    && allows(unit, board)
                    && testing.stream().noneMatch(test -> test.board().equals(board))) {
                testing.add(new Testing(unit, board, now + TEST_SHARE * seconds(commitOf(unit.tree()))));
                runs++;
                return true;
            }
        }
        return false;
    }

    private void startBuild(Unit unit, int place) {
        int commit = commitOf(unit.tree());
        List<String> usable = boards.stream()
                .filter(board -> allows(unit, board))
                .map(Board::host)
                .distinct()
                .toList();
        List<String> lacking = usable.stream()
                .filter(host -> !hostsWith(unit.tree()).contains(host))
                .filter(host -> building.stream()
                        .noneMatch(it -> it.made().equals(madeOf(unit.tree()))
                                && it.host().equals(host)))
                .toList();
        int having = usable.size() - lacking.size();
        if (having == 0 || (unit.needs().boards().isEmpty() && place > having * slots)) {
            lacking.stream()
                    .filter(host -> load(host) < slots)
                    .min(Comparator.comparingLong(this::load))
                    .ifPresent(host -> building.add(new Building(
                            madeOf(unit.tree()),
                            host,
                            now + (prebuilt.test(commit) ? TEST_SHARE : 1 - TEST_SHARE) * seconds(commit))));
        }
    }

    private long load(String host) {
        return building.stream().filter(build -> build.host().equals(host)).count();
    }

    private static boolean allows(Unit unit, Board board) {
        return unit.needs().boards().isEmpty() || unit.needs().boards().contains(board.id());
    }

    private void finish(Building build, Planner planner) {
        now = build.until();
        building.remove(build);
        builds++;
        if (build.made().warm() && !prebuilt.test(build.made().commit())) {
            compiled.add(build.made().commit());
        }
        if (!truth.broken().test(build.made().commit())) {
            unreported.add(new Built(build.made(), build.host()));
            ready.computeIfAbsent(build.made(), unused -> new HashSet<>()).add(build.host());
            return;
        }
        var failed = new Result(
                Outcome.BUILD_FAILED,
                "error: no member named scatter",
                List.of(),
                buildTimings(build.made().commit()),
                Compiled.UNKNOWN,
                null);
        wanted.stream()
                .filter(unit -> madeOf(unit.tree()).equals(build.made()))
                .forEach(unit -> deliver(planner, unit, null, build.host(), failed));
    }

    private void finish(Testing test, Planner planner) {
        now = test.until();
        testing.remove(test);
        int commit = commitOf(test.unit().tree());
        var timings = new Timings(Instant.EPOCH, Duration.ZERO, Duration.ZERO, time(TEST_SHARE * seconds(commit)));
        List<Run> runs = Stream.generate(() -> run(test.unit().trial(), commit, test.board()))
                .limit(test.unit().trial().runs())
                .toList();
        Result result = Fixtures.completed(runs, timings);
        deliver(planner, test.unit(), test.board(), test.board().host(), result);
    }

    private Run run(Trial trial, int commit, Board board) {
        if (trial.command().contains("available")) {
            String ids = Stream.of(trial.command().split(" "))
                    .filter(word -> word.length() == 40 && prebuilt.test(repository.number(word)))
                    .collect(Collectors.joining("\n"));
            return Fixtures.run(Verdict.PASS)
                    .withProducts(
                            Map.of(trial.capture().products().outputs().get(0), new Run.Output("", ids)), Map.of());
        }
        return trial.capture().products().tests()
                ? tests.run(trial, commit)
                : truth.outcomes().run(commit, board);
    }

    /** The commits that were built and not downloaded, apart from clean builds. */
    int commitsCompiled() {
        return compiled.size();
    }

    private void deliver(Planner planner, Unit unit, @Nullable Board board, String host, Result result) {
        int commit = commitOf(unit.tree());
        Timings preparation = unreported.remove(new Built(madeOf(unit.tree()), host)) ? buildTimings(commit) : null;
        var observation = new Observation(unit.key(), "job." + (observations.size() + 1), board, result, preparation);
        observations.add(observation);
        planner.observe(observation);
    }

    private Timings buildTimings(int commit) {
        return new Timings(Instant.EPOCH, Duration.ZERO, time((1 - TEST_SHARE) * seconds(commit)), Duration.ZERO);
    }

    private double seconds(int commit) {
        return truth.seconds().applyAsDouble(commit);
    }

    private static Duration time(double seconds) {
        return Duration.ofMillis(Math.round(1000 * seconds));
    }

    private Made madeOf(Tree tree) {
        return new Made(commitOf(tree), tree.mayBeWarm());
    }

    private int commitOf(Tree tree) {
        return repository.number(tree.source().checkout().commit());
    }

    /** How long one board takes to test both ends, bisect, and test clean builds of the culprit and its parent. */
    static double serialSeconds(Truth truth, int commits, int culprit) {
        var seconds = truth.seconds();
        double total = seconds.applyAsDouble(0) + seconds.applyAsDouble(commits);
        int good = 0;
        int bad = commits;
        while (bad - good > 1) {
            int middle = (good + bad) / 2;
            total += seconds.applyAsDouble(middle);
            good = middle < culprit ? middle : good;
            bad = middle < culprit ? bad : middle;
        }
        return total + seconds.applyAsDouble(good) + seconds.applyAsDouble(bad);
    }

    void retype(String host, String type) {
        boards.replaceAll(
                it -> it.host().equals(host) ? new Board(it.id(), it.id(), host, type, it.arch(), null, true) : it);
    }

    void remove(Board board) {
        boards.remove(board);
        testing.removeIf(test -> test.board().equals(board));
    }

    List<Observation> observations() {
        return observations;
    }

    double seconds() {
        return now;
    }

    /** Those still under way at the end included. */
    int runs() {
        return runs;
    }

    /** Those that ran to their end, on any host. */
    int builds() {
        return builds;
    }

    int cleanBuilds() {
        return ready.entrySet().stream()
                .filter(it -> !it.getKey().warm())
                .mapToInt(it -> it.getValue().size())
                .sum();
    }

    int commitsBuilt() {
        return (int) ready.keySet().stream().mapToInt(Made::commit).distinct().count();
    }

    @Override
    public List<Board> boards() {
        return boards;
    }

    @Override
    public int buildSlots() {
        return hosts.size() * slots;
    }

    @Override
    public Set<String> underWay() {
        return testing.stream().map(test -> test.unit().key()).collect(Collectors.toSet());
    }

    @Override
    public Set<String> hostsWith(Tree tree) {
        return ready.getOrDefault(madeOf(tree), Set.of());
    }
}
