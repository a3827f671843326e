package dev.ttfleet.coordinator.matrix;

import static dev.ttfleet.coordinator.matrix.Bench.LATENCY;
import static dev.ttfleet.coordinator.matrix.Bench.latency;
import static dev.ttfleet.coordinator.matrix.Bench.plan;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a matrix says where its plain result would mislead. */
class CaveatsTest {
    private static final String TWO_SIDES = "axes: {MODE: [a, b]}, compare: MODE, " + LATENCY;

    private static Bench mixed(int runs, String keys) {
        var bench = new Bench(plan(runs, keys), 1);
        bench.boards.add(new Board("p", "p", "other", "p150a", "blackhole", null, true));
        return bench;
    }

    private static Run leaving(String text) {
        return latency(1).withProducts(Map.of("k.cpp", new Run.Output("hash" + text.hashCode(), text)), Map.of());
    }

    @Test
    void aGainOnOneArchitectureDoesNotHideALossOnAnother() throws IOException {
        Bench bench = mixed(4, TWO_SIDES);
        String outcome = bench.finish((env, board) ->
                        latency(env.get("MODE").equals("a") ? 1 : board.arch().equals("wormhole") ? 0.8 : 1.25))
                .outcome();

        assertThat(outcome).isEqualTo("findings");
        assertThat(bench.report("md"))
                .contains("mixes architectures (1.250 on blackhole: worse; 0.800 on wormhole: better)");
        assertThat(bench.report("junit")).contains("worse, at a ratio of 1.250");
        JsonNode report = Json.mapper().readTree(bench.report("json"));
        for (String row : List.of("/comparisons/0", "/geometric_means/0")) {
            assertThat(report.at(row + "/verdict").asText()).isEqualTo("worse");
            assertThat(report.at(row + "/by_arch").findValuesAsText("verdict")).containsExactly("worse", "better");
        }
    }

    @Test
    void sidesAreTheSameOnlyIfEachArchitectureSaysSo() {
        int[] run = {0};
        assertThat(mixed(8, TWO_SIDES).finish((env, board) -> latency(1)).message())
                .endsWith("1 same");
        assertThat(mixed(8, TWO_SIDES)
                        .finish((env, board) -> latency(
                                board.arch().equals("wormhole")
                                                || env.get("MODE").equals("a")
                                        ? 1
                                        : run[0]++ % 2 == 0 ? 0.99 : 1.01))
                        .message())
                .endsWith("1 inconclusive");
    }

    @Test
    void aSnapshotStaysAsItWasAndTheNextOneIsNew() {
        var bench = new Bench(plan(2, TWO_SIDES), 1);
        MatrixSnapshot before = bench.planner.findings();
        bench.finish((env, board) -> latency(1));

        assertThat(before.cells()).allMatch(cell -> cell.samples().isEmpty());
        assertThat(bench.planner.findings().cells())
                .allMatch(cell -> cell.samples().size() == 2);
    }

    @Test
    void outputThatFollowsTheArchitectureIsNotPutDownToChance() throws IOException {
        Bench bench = mixed(4, TWO_SIDES + ", outputs: k.cpp");
        int[] run = {0};
        String message = bench.finish(
                        (env, board) -> leaving(env.get("MODE").equals("a") ? board.arch() : "v" + run[0]++))
                .message();

        assertThat(message)
                .endsWith(
                        "between runs in 1 of 2 cells; the output is stable on each architecture and depends on the architecture in 1 of 2 cells");
        assertThat(bench.report("md")).containsOnlyOnce("Each architecture gave the same output");
        assertThat(bench.report("json")).containsOnlyOnce("differs_by");
    }

    @Test
    void whatWasAskedForAndNeverMeasuredIsSaid() {
        var bench = new Bench(plan(1, LATENCY + ", outputs: k.cpp, junit: typo.xml"), 1);
        Run run = Fixtures.run(Verdict.PASS).withProducts(leaving("a").outputs(), Map.of());

        assertThat(bench.finish((env, board) -> run).message())
                .isEqualTo("the run passed; no passing run printed latency; no test was found in matrix.junit;"
                        + " one run cannot show whether an output differs, so raise test.runs");
    }

    @Test
    void aFailureOnOneSideIsInTheMessage() {
        var bench = new Bench(plan(1, "axes: {MODE: [a, b]}, compare: MODE"), 1);

        assertThat(bench.finish((env, board) -> Fixtures.run(env.get("MODE").equals("a") ? Verdict.PASS : Verdict.NAN))
                        .message())
                .isEqualTo("1 of 2 runs failed; 1 test failed on one side only");
    }

    @Test
    void aSkipNowAndThenCostsNoOtherRunAndASteadyOneIsNotRepeated() {
        int[] run = {0};
        assertThat(new Bench(plan(10, ""), 1)
                        .finish((env, board) ->
                                Fixtures.run(++run[0] == 3 || run[0] == 4 ? Verdict.SKIP : Verdict.PASS))
                        .message())
                .startsWith("all 8 runs passed");

        var skipping = new Bench(plan(10, ""), 1);
        skipping.finish((env, board) -> Fixtures.run(Verdict.SKIP));
        assertThat(skipping.journal).hasSize(1);
    }

    @Test
    void aLargeComparisonWithLongLinesStillFitsInAPullRequest() throws IOException {
        String benches = IntStream.range(0, 600).mapToObj(n -> "k" + n).collect(Collectors.joining(", "));
        var bench = new Bench(
                plan(2, "axes: {MODE: [a, b], BENCH: [" + benches + "]}, compare: MODE, outputs: k.cpp, " + LATENCY),
                6);
        int[] run = {0};
        bench.finish((env, board) -> env.get("BENCH").equals("k0")
                ? leaving("x".repeat(50_000) + run[0]++)
                : latency(env.equals(Map.of("MODE", "b", "BENCH", "k599")) ? 2 : 1));

        assertThat(bench.report("md"))
                .hasSizeLessThan(65_536)
                .containsPattern("BENCH=k599 .* worse")
                .contains("Geometric mean", "the other 480");
    }
}
