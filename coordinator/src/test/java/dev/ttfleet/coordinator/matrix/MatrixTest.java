package dev.ttfleet.coordinator.matrix;

import static dev.ttfleet.coordinator.matrix.Bench.LATENCY;
import static dev.ttfleet.coordinator.matrix.Bench.latency;
import static dev.ttfleet.coordinator.matrix.Bench.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.Conclusion;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatrixTest {
    private static final String TWO_SIDES = "axes: {MODE: [a, b]}, compare: MODE, " + LATENCY;

    @Test
    void aSmallEffectShowsThroughUnequalBoards() throws IOException {
        var random = new Random(1);
        var bench =
                new Bench(plan(24, "axes: {MODE: [a, b], BENCH: [0.97, 1.00, 1.03]}, compare: MODE, " + LATENCY), 5);
        Conclusion end = bench.finish((env, board) -> latency((1 + 0.04 * bench.boards.indexOf(board))
                * (1 + 0.005 * random.nextGaussian())
                * (env.get("MODE").equals("b") ? Double.parseDouble(env.get("BENCH")) : 1)));

        assertThat(end.message()).isEqualTo("all 144 runs passed; comparisons: 1 better, 1 worse, 1 same");
        JsonNode report = Json.mapper().readTree(bench.report("json"));
        assertThat(report.at("/comparisons/1/params/BENCH").asText()).isEqualTo("1.00");
        assertThat(report.at("/comparisons/0/ratio").asDouble()).isCloseTo(0.97, within(0.004));
        assertThat(report.at("/geometric_means/0/verdict").asText()).isEqualTo("same");
        assertThat(bench.report("md")).contains("simulated boards", "| BENCH=0.97", "Geometric mean");
    }

    @ParameterizedTest
    @CsvSource({"12, 0.005", "12, 0.02", "24, 0.02"})
    void equalSidesOnUnequalBoardsAreRarelyCalledDifferent(int runs, double noise) {
        var random = new Random(7);
        MatrixPlan plan = plan(runs, TWO_SIDES);
        long different = IntStream.range(0, 1000)
                .filter(trial -> {
                    var bench = new Bench(plan, 6);
                    double[] offsets = random.doubles(6, 0.96, 1.04).toArray();
                    return bench.finish((env, board) ->
                                    latency(offsets[bench.boards.indexOf(board)] * (1 + noise * random.nextGaussian())))
                            .message()
                            .matches(".*(better|worse)");
                })
                .count();
        System.out.printf("%d runs a side, noise %s: %d of 1000 called different%n", runs, noise, different);
        assertThat(different).isLessThanOrEqualTo(50);
    }

    @Test
    void sidesTakeTurnsInABalancedOrder() {
        var order = new StringBuilder();
        new Bench(plan(4, TWO_SIDES), 1).finish((env, board) -> {
            order.append(env.get("MODE"));
            return latency(1);
        });
        assertThat(order).hasToString("abbabaab");
    }

    @Test
    void aSetWhoseBoardIsLostStartsAgainElsewhereAndReplaysAlike() {
        var bench = new Bench(plan(4, TWO_SIDES), 2);
        Bench.Behaviour byBoard = (env, board) -> latency(board.id().equals("b0") ? 100 : 200);
        bench.step(byBoard);
        bench.boards.remove(0);
        bench.finish(byBoard);

        var again = new MatrixPlanner(bench.plan);
        bench.journal.forEach(again::observe);
        assertThat(again.findings()).isEqualTo(bench.planner.findings());
        assertThat(again.findings().comparisons().get(0).ratio()).isEqualTo(new Ratio(0, 0, 0, 4));
    }

    @Test
    void setsDoNotWaitForABoardThatNeverGetsRoundToThem() {
        var bench = new Bench(plan(8, TWO_SIDES), 4);
        bench.stalled.addAll(List.of("b0", "b1", "b3"));

        assertThat(bench.finish((env, board) -> latency(1)).message()).startsWith("all 16 runs passed");
        assertThat(bench.journal).hasSize(16);
    }

    @Test
    void aSmallComparisonGoesToTheHostThatHasItsTrees() {
        var bench = new Bench(plan(2, TWO_SIDES), 4);
        bench.builtOn.add("host1");
        bench.finish((env, board) -> latency(1));

        assertThat(bench.planner.findings().boards()).map(it -> it.host()).containsExactly("host1");
    }

    @Test
    void whatOneHostCannotRunGoesToAnotherAndWhatNoneCanIsNotClean() {
        assertThat(new Bench(plan(4, TWO_SIDES), 4)
                        .finish((env, board) -> board.host().equals("host0") ? null : latency(1))
                        .outcome())
                .isEqualTo("clean");
        Conclusion end = new Bench(plan(4, TWO_SIDES), 4).finish((env, board) -> null);
        assertThat(end.standing()).isEqualTo(Conclusion.Standing.INVALID);
        assertThat(end.message()).contains("no compiler");
    }

    @Test
    void aHangDoesNotCostACellItsOtherRuns() {
        int[] run = {0};
        Conclusion end = new Bench(plan(25, ""), 1)
                .finish((env, board) -> Fixtures.run(++run[0] == 3 ? Verdict.HANG : Verdict.PASS));
        assertThat(end.message()).isEqualTo("1 of 25 runs failed");
    }

    @Test
    void testsThatFailOnOneSideAreListed() {
        var bench = new Bench(plan(1, "axes: {MODE: [a, b]}, compare: MODE"), 1);
        bench.finish((env, board) -> new Run(
                Verdict.MISMATCH,
                1,
                Duration.ZERO,
                null,
                Map.of(),
                Map.of(),
                Map.of(
                        "broken",
                        Verdict.MISMATCH,
                        "fine",
                        Verdict.PASS,
                        "wide",
                        env.get("MODE").equals("b") ? Verdict.MISMATCH : Verdict.PASS),
                false,
                null));
        assertThat(bench.planner.findings().splits())
                .containsExactly(new MatrixSnapshot.Split(Map.of(), "wide", "a", "b", 1, 1));
    }

    @Test
    void unstableOutputGetsItsSharesADiffAndAWarning() throws IOException {
        var bench = new Bench(plan(6, TWO_SIDES + ", outputs: out/*.cpp"), 1);
        int[] runsOfB = {0};
        bench.finish((env, board) -> {
            String text = "same\nbuffers " + (env.get("MODE").equals("b") && ++runsOfB[0] > 4 ? 23 : 24) + "\n";
            return new Run(
                    Verdict.PASS,
                    0,
                    Duration.ZERO,
                    null,
                    Map.of("latency", 1.0),
                    Map.of("out/k.cpp", new Run.Output(DigestUtils.sha256Hex(text), text)),
                    Map.of(),
                    false,
                    null);
        });
        assertThat(bench.report("md"))
                .contains("4 of 6", "2 of 6", "-buffers 24\n+buffers 23", "MODE=b gives different output");
        assertThat(Json.mapper().readTree(bench.report("json")).findValuesAsText("distinct_outputs"))
                .containsExactly("1", "2");
    }

    @Test
    void outputsThatMatchNothingAreNotCalledStable() {
        Conclusion end = new Bench(plan(3, "outputs: typo/*"), 1).finish((env, board) -> Fixtures.run(Verdict.PASS));
        assertThat(end)
                .isEqualTo(new Conclusion(
                        "invalid",
                        Conclusion.Standing.INVALID,
                        "all 3 runs passed; no file matched matrix.outputs in the only cell"));
    }

    @Test
    void valuesStayTextInEveryFormat() throws Exception {
        var bench = new Bench(plan(1, "axes: {V: [\"=1+1 <b>|\\a\"]}"), 1);
        bench.finish((env, board) -> new Run(Verdict.ERROR, 1, Duration.ZERO, "\u001b[31m]]>&", Map.of()));
        assertThat(bench.report("csv")).contains("\"'=1+1 <b>|");
        assertThat(bench.report("md")).contains("\\<b\\>\\|");
        var xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(bench.report("junit").getBytes(StandardCharsets.UTF_8)));
        assertThat(xml.getElementsByTagName("failure").item(0).getTextContent()).isEqualTo("?[31m]]>&");
    }

    @Test
    void excludedCellsAreLeftOut() {
        MatrixPlan plan = plan(1, "axes: {A: [1, 2], B: [x, y, z]}, exclude: [{A: 2, B: [x, z]}, {B: y, A: 1}]");
        assertThat(IntStream.range(0, plan.cells().size()).mapToObj(cell -> MatrixPlan.label(plan.params(cell))))
                .containsExactly("A=1 B=x", "A=1 B=z", "A=2 B=y");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "axes: {MODE: [a, b]}, compare: MODES | did you mean MODE?",
                "axes: {A: [1, 1]} | lists 1 twice",
                "axes: {A: [1]}, compare: A | needs two",
                "margin: 0.5 | must be a percentage",
                "outputs: ../x | matrix.outputs",
                "axes: {A: [1]}, exclude: {A: 1} | leaves no cell",
                "axes: {TT_VISIBLE_DEVICES: [0]} | is set by ttfleet"
            })
    void badSectionsAreRefusedByName(String keys, String message) {
        assertThatThrownBy(() -> plan(1, keys))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("job.yaml:1")
                .hasMessageContaining(message);
    }

    @Test
    void aHostThatFailsEverythingIsNamedAndItsRunsAreMadeElsewhere() {
        String cells = "axes: {N: [1, 2, 3, 4, 5, 6, 7, 8]}";
        Bench.Behaviour hole =
                (env, board) -> Fixtures.run(board.host().equals("host0") ? Verdict.ERROR : Verdict.PASS);
        Conclusion end = new Bench(plan(1, cells), 4).finish(hole);
        assertThat(end.outcome()).isEqualTo("clean");
        assertThat(end.message()).startsWith("all 8 runs passed; host host0 failed all its 8 runs");
        assertThat(new Bench(plan(8, TWO_SIDES), 4).finish(hole).message()).contains("host host0 failed all its");

        var everywhere = new Bench(plan(1, cells), 4);
        assertThat(everywhere
                        .finish((env, board) -> Fixtures.run(Verdict.ERROR))
                        .message())
                .isEqualTo("8 of 8 runs failed");
        assertThat(everywhere.journal).hasSize(8 + HostRecords.ENOUGH);
    }

    @Test
    void outputThatIsStableOnEachBoardIsSaidToDependOnIt() {
        Conclusion end = new Bench(plan(4, "axes: {MODE: [a, b]}, compare: MODE, outputs: [out]"), 2)
                .finish((env, board) -> Fixtures.run(Verdict.PASS)
                        .withProducts(Map.of("out", new Run.Output(board.id(), null)), Map.of()));
        assertThat(end.message()).contains("depends on the board").doesNotContain("between runs");
    }
}
