package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Fleets in which where a test runs matters, as well as what it runs. */
class UnevenFleetTest {
    private static final String FLAKY = "good: c0, flaky: true";

    private final FakeRepository line = FakeRepository.linear(64);
    private final Random random = new Random(3);

    private Bisected bisect(String section, int hosts, int boardsEach, BiPredicate<Integer, Board> fails) {
        var fleet = new SimulatedFleet(
                line,
                Truth.of((n, board) -> Fixtures.run(fails.test(n, board) ? Verdict.ERROR : Verdict.PASS)),
                hosts,
                boardsEach);
        fleet.retype("host1", "p150a");
        return Bisected.run(line, line.plan(section), fleet);
    }

    @Test
    void flakySearchFindsTheCulpritBesideAFaultyHostAndNamesThatHost() {
        var warnings = new HashSet<String>();
        for (int culprit = 5; culprit < 64; culprit += 9) {
            int first = culprit;
            var chance = new Random(culprit);
            Bisected bisect = bisect(
                    FLAKY,
                    4,
                    2,
                    (n, board) -> board.host().equals("host0") || (n >= first && chance.nextDouble() < 0.4));
            assertThat(bisect.culprit()).as(bisect.message()).isEqualTo(culprit);
            bisect.json().path("warnings").forEach(warning -> warnings.add(warning.asText()));
        }
        assertThat(warnings).singleElement().asString().startsWith("On host host0 the test fails at a rate of its own");
    }

    @Test
    void whereOneHostHasHadAllTheBadCommitsTheRunsAreMoved() {
        var fleet = new SimulatedFleet(line, Truth.failing(n -> false), 2, 4);
        Planner planner = new BisectKind().planner(line.plan(FLAKY + ", max_runs: 5000"), 0);
        // A commit, its host, its failures and its runs.
        for (int[] seen :
                new int[][] {{0, 1, 19, 555}, {16, 0, 6, 22}, {35, 0, 3, 9}, {52, 1, 0, 7}, {64, 0, 107, 407}}) {
            for (int board = 0; board < 4; board++) {
                List<Run> runs = IntStream.iterate(board, run -> run < seen[3], run -> run + 4)
                        .mapToObj(run -> Fixtures.run(run < seen[2] ? Verdict.ERROR : Verdict.PASS))
                        .toList();
                planner.observe(new Observation(
                        line.id(seen[0]) + "." + (board + 1),
                        "job.1",
                        fleet.boards().get(4 * seen[1] + board),
                        Fixtures.completed(runs, Timings.none(Instant.EPOCH)),
                        null));
            }
        }

        assertThat(planner.wanted(fleet))
                .toIterable()
                .isNotEmpty()
                .allMatch(unit -> unit.needs().boards().size() == 4);
    }

    @Test
    void faultyHostAloneGetsNoCommitBlamed() {
        for (String faulty : List.of("host0", "host1")) {
            Bisected bisect = bisect(FLAKY, 2, 4, (n, board) -> board.host().equals(faulty));
            assertThat(bisect.outcome()).as(bisect.message()).isEqualTo("no-culprit");
        }
    }

    @Test
    void flakySearchFindsARegressionThatShowsOnOneTypeOfBoard() {
        for (String type : List.of("n150", "p150a")) {
            for (int culprit = 5; culprit < 64; culprit += 18) {
                int first = culprit;
                Bisected bisect = bisect(
                        FLAKY, 2, 4, (n, board) -> board.type().equals(type) && n >= first && random.nextBoolean());
                assertThat(bisect.culprit()).as(bisect.message()).isEqualTo(culprit);
            }
        }
    }

    @Test
    void oneHostDoesNotMakeThePlainSearchCallTheEndsAlike() {
        for (int host = 0; host < 3; host++) {
            String odd = "host" + host;
            assertThat(bisect(
                                    "good: c0",
                                    3,
                                    2,
                                    (n, board) -> n >= 20 || board.host().equals(odd))
                            .outcome())
                    .isNotEqualTo("no-culprit");
            assertThat(bisect(
                                    "good: c0",
                                    3,
                                    2,
                                    (n, board) -> n >= 20 && !board.host().equals(odd))
                            .outcome())
                    .isNotEqualTo("no-culprit");
        }
    }

    @Test
    void endsThatAreAlikeAreSeenOnBothTypesOfBoard() {
        Bisected bisect = bisect("good: c0", 3, 2, (n, board) -> false);

        assertThat(bisect.outcome()).isEqualTo("no-culprit");
        assertThat(bisect.probesOf(64))
                .extracting(probe -> probe.reading().board().type())
                .containsOnly("n150", "p150a");
    }

    @Test
    void goodEndThatFailsOnTheOnlyHostGetsAWarning() {
        for (String section : List.of("good: c0", FLAKY)) {
            assertThat(bisect(section, 1, 2, (n, board) -> true).report("md"))
                    .contains("The good end failed on host0, and no other host tested it");
        }
    }

    @Test
    void calibrationOfAHugeFleetDoesNotSpendTheBudgetOnTheEnds() {
        var fleet = new SimulatedFleet(line, Truth.noisy(n -> n >= 20, -0.07, 0.02, random), 125, 8);

        assertThat(Bisected.run(line, line.plan("good: c0, metric: {pattern: x}"), fleet)
                        .culprit())
                .isEqualTo(20);
        assertThat(fleet.observations().stream().map(it -> it.board().host()).distinct())
                .hasSize(4);
    }
}
