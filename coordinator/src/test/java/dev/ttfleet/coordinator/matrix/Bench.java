package dev.ttfleet.coordinator.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Plans a matrix from its section, and runs it on boards whose results a test makes up. */
final class Bench implements Situation {
    static final String LATENCY = "metrics: {latency: {pattern: 'latency: (.+)', better: lower}}";

    final MatrixPlan plan;
    final MatrixPlanner planner;
    final List<Board> boards = new ArrayList<>();
    final List<Observation> journal = new ArrayList<>();
    /** The boards that never get round to a unit. */
    final Set<String> stalled = new HashSet<>();

    final Set<String> builtOn = new HashSet<>();

    interface Behaviour {
        Run run(Map<String, String> env, Board board);
    }

    Bench(MatrixPlan plan, int boardCount) {
        this.plan = plan;
        this.planner = new MatrixPlanner(plan);
        IntStream.range(0, boardCount)
                .forEach(i -> boards.add(new Board("b" + i, "b" + i, "host" + i / 2, "n150", "wormhole", null, true)));
    }

    /** As a coordinator would read it back from its store. */
    static MatrixPlan plan(int runs, String keys) {
        Value file = Yaml.read(("matrix: {" + keys + "}").getBytes(StandardCharsets.UTF_8), "job.yaml");
        var spec = new JobSpec(
                "job",
                new Tree(Source.of(new Checkout("repo", "mirror", "abc")), null),
                Fixtures.trial("./bench", Duration.ofMinutes(1)).withRuns(runs),
                Fixtures.ANY_BOARD,
                BoardFilter.ANY,
                file);
        new MatrixKind().check(file.section("matrix"));
        return Json.read(Json.text(new MatrixKind().plan(spec, file.section("matrix"), null)), MatrixPlan.class);
    }

    static Run latency(double value) {
        return new Run(Verdict.PASS, 0, Duration.ZERO, null, Map.of("latency", value));
    }

    /** Runs what is wanted now. */
    void step(Behaviour behaviour) {
        List<Unit> units = new ArrayList<>();
        planner.wanted(this).forEachRemaining(units::add);
        for (Unit unit : units) {
            Board board = boards.stream()
                    .filter(it -> unit.needs().boards().isEmpty()
                            || unit.needs().boards().contains(it.id()))
                    .findFirst()
                    .orElseThrow();
            if (stalled.contains(board.id())) {
                continue;
            }
            List<Run> runs = new ArrayList<>();
            while (runs.size() < unit.trial().runs()
                    && runs.stream()
                            .noneMatch(run ->
                                    run == null || run.verdict() == Verdict.HANG || run.verdict() == Verdict.SKIP)) {
                runs.add(behaviour.run(unit.trial().env(), board));
            }
            assertThat(journal).noneMatch(old -> old.key().equals(unit.key()));
            var observation = runs.contains(null)
                    ? new Observation(
                            unit.key(),
                            "1.1",
                            null,
                            Result.without(Outcome.UNTESTABLE, "no compiler", Instant.EPOCH),
                            null)
                    : new Observation(
                            unit.key(), "1.1", board, Fixtures.completed(runs, Timings.none(Instant.EPOCH)), null);
            journal.add(observation);
            planner.observe(observation);
        }
    }

    /** A null run is one that the host could not do. */
    Conclusion finish(Behaviour behaviour) {
        for (int i = 0; i < 1000 && planner.conclusion(this).isEmpty(); i++) {
            step(behaviour);
        }
        return planner.conclusion(this).orElseThrow();
    }

    String report(String format) throws IOException {
        Conclusion end = planner.conclusion(this).orElseThrow();
        var out = new StringWriter();
        planner.report()
                .write(
                        format,
                        new JobStatus(
                                "1-abcd",
                                "matrix",
                                "job",
                                "user",
                                JobState.FINISHED,
                                end.message(),
                                end.outcome(),
                                0,
                                Instant.EPOCH,
                                Instant.EPOCH,
                                planner.progress(),
                                null,
                                0,
                                0,
                                Map.of(),
                                null,
                                null,
                                0),
                        out);
        return out.toString();
    }

    @Override
    public List<Board> boards() {
        return boards;
    }

    @Override
    public int buildSlots() {
        return 1;
    }

    @Override
    public Set<String> underWay() {
        return Set.of();
    }

    @Override
    public Set<String> hostsWith(Tree tree) {
        return builtOn;
    }
}
