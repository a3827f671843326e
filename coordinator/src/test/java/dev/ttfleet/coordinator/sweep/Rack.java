package dev.ttfleet.coordinator.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.report.SweepReport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Simulated boards that drive a real planner, one unit each at a time, with results in a seeded random order. */
final class Rack implements Situation {
    private static final int MOST_UNITS = 5_000_000;
    private static final FollowUps<SweepPlan> FOLLOW_UPS =
            new SweepKind().followUps().orElseThrow();

    /** Shared, since a benchmark keeps ten million of them. */
    private static final Map<Verdict, Run> RUNS =
            Stream.of(Verdict.values()).collect(Collectors.toMap(it -> it, Fixtures::run));

    /** What one run does. */
    interface Silicon {
        Verdict run(Shot shot);
    }

    /** One run of a unit on a board. */
    record Shot(Unit unit, String subject, Board board, SplittableRandom random) {
        boolean at(String series, int from, int to) {
            int colon = subject.lastIndexOf(':');
            if (colon != series.length() || !subject.startsWith(series)) {
                return false;
            }
            int count = Integer.parseInt(subject.substring(colon + 1));
            return count >= from && count <= to;
        }

        /** A file as the unit's edits leave it. */
        String text(Jobs source, String path) {
            byte[] content = source.files.get(path).getBytes(StandardCharsets.UTF_8);
            return new String(
                    unit.edits().stream()
                            .filter(it -> it.path().equals(path))
                            .findFirst()
                            .map(it -> it.applyTo(content))
                            .orElse(content),
                    StandardCharsets.UTF_8);
        }

        Verdict fails(double rate) {
            return fails(rate, Verdict.MISMATCH);
        }

        Verdict fails(double rate, Verdict verdict) {
            return random.nextDouble() < rate ? verdict : Verdict.PASS;
        }
    }

    final List<Board> boards = new ArrayList<>();
    final List<Observation> observations = new ArrayList<>();

    /** All that the planner was told, to tell another. */
    final List<Consumer<Planner>> journal = new ArrayList<>();

    final Planner planner;
    Function<Shot, Compiled> jit = shot -> Compiled.UNKNOWN;
    Function<Shot, Map<String, Double>> metrics = shot -> Map.of();
    /** Stands in for all of the above. */
    @Nullable
    Function<Unit, Result> wholeUnit;

    /** What all units took together. */
    Duration boardTime = Duration.ZERO;

    Runnable afterEachResult = () -> {};
    Sources sources = new Jobs();
    /** Whether all boards finish before the planner is asked again, which saves a benchmark most of its time. */
    boolean inLockstep;

    Duration runTime = Duration.ZERO;
    long runs;
    int hangs;

    private final Map<Board, Unit> running = new LinkedHashMap<>();
    private final Set<String> underWay = new HashSet<>();
    private final Set<String> observed = new HashSet<>();
    private final SplittableRandom random;
    private final Silicon silicon;
    private final SweepPlan plan;
    private final long seed;
    private final Map<String, String> answers = new LinkedHashMap<>();
    private @Nullable Conclusion conclusion;

    Rack(SweepPlan plan, int size, long seed, Silicon silicon) {
        this.planner = new SweepKind().planner(plan, seed);
        this.random = new SplittableRandom(seed);
        this.silicon = silicon;
        this.plan = plan;
        this.seed = seed;
        IntStream.range(0, size).forEach(number -> boards.add(board("b" + number, "wormhole")));
    }

    static Board board(String id, String arch) {
        return new Board(id, id, "host", "n150", arch, "18.5.0", true);
    }

    /** Orders a follow-up as a coordinator would, and gives it boards like these. */
    Rack followUp(String action, String options) {
        FollowUps.FollowUp<SweepPlan> next = FOLLOW_UPS.plan(action, Jobs.yaml(options), plan, results(), sources);
        var rack =
                new Rack(Json.read(Json.text(next.plan()), SweepPlan.class), boards.size(), random.nextLong(), silicon);
        rack.sources = sources;
        rack.jit = jit;
        rack.wholeUnit = wholeUnit;
        rack.metrics = metrics;
        if (next.inherits()) {
            if (plan.awaitsFirstRun()) {
                journal.forEach(it -> it.accept(rack.planner));
            } else {
                observations.forEach(rack.planner::observe);
            }
            rack.observed.addAll(observed);
            rack.answers.putAll(answers);
        }
        return rack;
    }

    Map<String, String> export(String options) {
        return export(options, FollowUps.Audience.OWNER);
    }

    Map<String, String> export(String options, FollowUps.Audience audience) {
        return FOLLOW_UPS.export(Jobs.yaml(options), plan, results(), sources, audience);
    }

    String diff(String point) {
        return FOLLOW_UPS.diff(point, plan, results(), sources);
    }

    private FollowUps.Results results() {
        return new FollowUps.Results(
                seed,
                start -> Maps.filterKeys(answers, it -> it.startsWith(start)),
                () -> new ByteArrayInputStream(report("json").getBytes(StandardCharsets.UTF_8)));
    }

    Planner freshPlanner() {
        return new SweepKind().planner(plan, seed);
    }

    Conclusion finish() {
        while (observations.size() < MOST_UNITS) {
            planner.conclusion(this);
            while (!planner.lookups().isEmpty()) {
                Lookup lookup = planner.lookups().get(0);
                String answer = Json.text(lookup.question().apply(sources));
                planner.learn(lookup.key(), answer);
                answers.put(lookup.key(), answer);
                journal.add(other -> other.learn(lookup.key(), answer));
            }
            Optional<Conclusion> ended = planner.conclusion(this);
            if (ended.isPresent()) {
                conclusion = ended.get();
                return conclusion;
            }
            offer(board -> !running.containsKey(board), running::put);
            if (running.isEmpty()) {
                throw new AssertionError("the planner wants nothing and has not ended");
            }
            do {
                complete(List.copyOf(running.keySet()).get(random.nextInt(running.size())));
            } while (inLockstep && !running.isEmpty());
            afterEachResult.run();
        }
        throw new AssertionError("the planner does not end");
    }

    /** Hands the best units to the boards that have room for one. */
    void offer(Predicate<Board> hasRoom, BiConsumer<Board, Unit> take) {
        Iterator<Unit> wanted = planner.wanted(this);
        for (int seen = 0; seen < 8 * boards.size() && boards.stream().anyMatch(hasRoom) && wanted.hasNext(); seen++) {
            Unit unit = wanted.next();
            if (observed.contains(unit.key())) {
                throw new AssertionError(unit.key() + " is wanted again");
            }
            List<String> allowed = unit.needs().boards();
            boards.stream()
                    .filter(it -> hasRoom.test(it) && (allowed.isEmpty() || allowed.contains(it.id())))
                    .findFirst()
                    .ifPresent(board -> {
                        if (underWay.add(unit.key())) {
                            take.accept(board, unit);
                        }
                    });
        }
    }

    private void complete(Board board) {
        Unit unit = running.remove(board);
        if (boards.contains(board)) {
            deliver(board, unit, run(board, unit));
        } else {
            underWay.remove(unit.key());
        }
    }

    Result run(Board board, Unit unit) {
        return wholeUnit != null
                ? wholeUnit.apply(unit)
                : run(board, unit, unit.key().split("[/~]", -1)[0]);
    }

    Result run(Board board, Unit unit, String subject) {
        var shot = new Shot(unit, subject, board, random);
        var verdicts = new ArrayList<Run>();
        Map<String, Double> words = metrics.apply(shot);
        Verdict last = Verdict.PASS;
        while (verdicts.size() < unit.trial().runs()
                && last != Verdict.HANG
                && last != Verdict.SKIP
                && last != Verdict.COMPILE_ERROR) {
            last = silicon.run(shot);
            verdicts.add(unit.step() == null ? RUNS.get(last) : new Run(last, null, Duration.ZERO, null, words));
        }
        runs += verdicts.size();
        hangs += last == Verdict.HANG ? 1 : 0;
        return new Result(
                Outcome.COMPLETED,
                null,
                verdicts,
                new Timings(Instant.EPOCH, Duration.ZERO, Duration.ZERO, runTime.multipliedBy(verdicts.size())),
                jit.apply(shot),
                null);
    }

    void deliver(Board board, Unit unit, Result result) {
        deliver(new Observation(unit.key(), "attempt", board, result, null));
    }

    void deliver(Observation observation) {
        underWay.remove(observation.key());
        boardTime = boardTime.plus(observation.result().timings().test());
        observed.add(observation.key());
        observations.add(observation);
        if (plan.awaitsFirstRun()) {
            journal.add(other -> other.observe(observation));
        }
        planner.observe(observation);
    }

    String report(String format) {
        return report(planner, format);
    }

    String report(Planner of, String format) {
        var job = new JobStatus(
                "7",
                "sweep",
                "untilize",
                "admin",
                conclusion == null ? JobState.RUNNING : JobState.FINISHED,
                conclusion == null ? "" : conclusion.message(),
                conclusion == null ? null : conclusion.outcome(),
                null,
                Instant.EPOCH,
                null,
                of.progress(),
                null,
                0,
                0,
                Map.of(),
                null,
                null,
                0);
        var text = new StringWriter();
        try {
            of.report().write(format, job, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    JsonNode json() {
        return Json.read(report("json"), JsonNode.class);
    }

    /** Each as "SERIES KIND [COUNTS]", and the boards that it is confined to. */
    List<String> findings() {
        return ((SweepReport) planner.report())
                .sweep().findings().stream()
                        .map(it -> it.series().name() + " " + Json.word(it.kind()) + " " + Counts.write(it.counts())
                                + (it.onlyOn().isEmpty() ? "" : " only on " + it.onlyOn()))
                        .toList();
    }

    List<JsonNode> points(String field, String value) {
        return json().get("points")
                .valueStream()
                .filter(it -> it.path(field).asText().equals(value))
                .toList();
    }

    @Override
    public List<Board> boards() {
        return boards;
    }

    @Override
    public Duration elapsed() {
        return boardTime.dividedBy(Math.max(1, boards.size()));
    }

    @Override
    public int buildSlots() {
        return 1;
    }

    @Override
    public Set<String> underWay() {
        return underWay;
    }

    @Override
    public Set<String> hostsWith(Tree tree) {
        return Set.of("host");
    }
}
