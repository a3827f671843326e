package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Results that mean one thing or another, by the kind of build or by what the ends show. */
class AmbiguousResultsTest {

    private final FakeRepository repository = FakeRepository.linear(32);
    private final List<String> stages = new ArrayList<>();

    /** One probe at a time, the newest wanted first, so that the ends are not the first to be heard. */
    private JsonNode bisect(String keys, BiFunction<Integer, Boolean, Result> truth) {
        Planner planner = new BisectKind().planner(repository.plan("good: c0" + keys), 0);
        var fleet = new SimulatedFleet(repository, Truth.failing(commit -> false), 1, 4);
        while (planner.conclusion(fleet).isEmpty()) {
            var units = new ArrayList<Unit>();
            planner.wanted(fleet).forEachRemaining(units::add);
            Unit unit = units.get(units.size() - 1);
            Result result = truth.apply(
                    repository.number(unit.tree().source().checkout().commit()),
                    unit.tree().mayBeWarm());
            List<String> allowed = unit.needs().boards();
            Board board = fleet.boards().stream()
                    .filter(it -> allowed.isEmpty() || allowed.contains(it.id()))
                    .findFirst()
                    .orElseThrow();
            planner.observe(new Observation(
                    unit.key(), "job.1", result.outcome() == Outcome.COMPLETED ? board : null, result, null));
            stages.add(planner.progress().stage());
            assertThat(stages).as("the probes of a search that must end").hasSizeLessThan(400);
        }
        return Json.read(Bisected.report(planner, "json"), JsonNode.class);
    }

    private static Result ran(Verdict verdict, boolean masked, Map<String, Double> metrics) {
        return Fixtures.completed(
                List.of(new Run(verdict, null, Duration.ZERO, null, metrics, Map.of(), Map.of(), masked, null)),
                Timings.none(Instant.EPOCH));
    }

    private static Result failsIf(boolean bad) {
        return ran(bad ? Verdict.MISMATCH : Verdict.PASS, false, Map.of());
    }

    private int culprit(JsonNode report) {
        assertThat(report.path("outcome").asText())
                .as(report.path("message").asText())
                .isEqualTo("found");
        return repository.number(report.path("culprit").asText());
    }

    @Test
    void theCulpritIsShownMeanwhileAndConfirmedFromCleanBuilds() {
        JsonNode report = bisect("", (commit, warm) -> failsIf(commit >= 5));
        assertThat(culprit(report)).isEqualTo(5);
        assertThat(stages).contains("likely culprit " + repository.shortId(5) + "; confirming from clean builds");
        assertThat(report.path("clean_builds").asBoolean()).isTrue();
        assertThat(report.path("message").asText()).contains("Clean builds on either side confirm it.");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 20, 99})
    void whateverWarmBuildsSayCleanOnesDecide(int firstBadWhenWarm) {
        assertThat(culprit(bisect("", (commit, warm) -> failsIf(commit >= (warm ? firstBadWhenWarm : 5)))))
                .isEqualTo(5);
    }

    @Test
    void theBadEndShowsWhetherTheExitCodeOrPytestIsMeant() {
        for (int failsTheCommand : List.of(20, 99)) {
            JsonNode report = bisect(
                    "",
                    (commit, warm) ->
                            commit < 9 ? failsIf(false) : ran(Verdict.MISMATCH, commit < failsTheCommand, Map.of()));
            assertThat(culprit(report)).isEqualTo(failsTheCommand == 20 ? 20 : 9);
        }
    }

    @Test
    void aBenchmarkThatFailsItsOwnAssertionHasAValueAndACrashHasNone() {
        String metric = ", metric: {pattern: 'rate: (.+)', threshold: 21}";
        assertThat(culprit(bisect(
                        metric,
                        (commit, warm) -> commit < 7
                                ? ran(Verdict.PASS, false, Map.of("metric", 23.8))
                                : ran(Verdict.MISMATCH, false, Map.of("metric", 19.0)))))
                .isEqualTo(7);
        assertThat(bisect(
                                metric,
                                (commit, warm) -> ran(
                                        commit < 7 ? Verdict.PASS : Verdict.ERROR,
                                        false,
                                        Map.of("metric", commit < 7 ? 23.8 : 19.0)))
                        .path("reason")
                        .asText())
                .isEqualTo("end-untestable");
    }

    @Test
    void aBrokenImportIsBadOnlyIfTheGoodEndImports() {
        Result broken = Result.without(Outcome.UNTESTABLE, Result.NOT_IMPORTED + "ModuleNotFoundError", Instant.EPOCH);
        assertThat(culprit(bisect("", (commit, warm) -> commit < 7 ? failsIf(false) : broken)))
                .isEqualTo(7);
        assertThat(culprit(bisect("", (commit, warm) -> commit < 7 ? broken : failsIf(commit >= 20))))
                .isEqualTo(20);
        Result hidden =
                Result.without(Outcome.UNTESTABLE, Result.NOT_IMPORTED + Result.MASKED + "ImportError", Instant.EPOCH);
        assertThat(culprit(bisect("", (commit, warm) -> commit > 3 && commit < 20 ? hidden : failsIf(commit >= 20))))
                .isEqualTo(20);
    }
}
