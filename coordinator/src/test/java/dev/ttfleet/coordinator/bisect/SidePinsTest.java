package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** "mlir" pins "metal", and beside it "models" and a wheel. */
class SidePinsTest extends PinnedCase {
    private List<String> models;

    /** One uplift, which moves the pins whose names it is given. */
    private JsonNode bisectUplift(String moved, String cause, String more) throws IOException {
        metal = fleet.metal("11111111", cause.equals("metal") ? 3 : 99);
        models = fleet.history("models", 8, n -> Map.of(cause.equals("models") && n >= 5 ? "slow" : "fast", "yes"));
        mlir = fleet.history(
                "mlir",
                2,
                n -> Map.of(
                        PinnedFleet.PIN_FILE,
                        "set(VERSION %s)\nset(MODELS %s)"
                                .formatted(
                                        metal.get(moved.contains("metal") ? 7 * n : 0),
                                        models.get(moved.contains("models") ? 7 * n : 0)),
                        "requirements.txt",
                        "torch=="
                                + (n == 0 || !moved.contains("torch")
                                        ? "2.9"
                                        : cause.equals("torch") ? "slow" : "2.10"),
                        "uses_api",
                        "1",
                        n == 1 && cause.equals("own") ? "slow" : "fast",
                        "yes"));
        return fleet.report(
                "mlir",
                "good: %s, pins: [[%s, %s, {name: torch, file: requirements.txt, pattern: 'torch==(.+)'}]]%s"
                        .formatted(
                                mlir.get(0),
                                fleet.pin("metal"),
                                fleet.pin("models").replace("VERSION", "MODELS"),
                                more));
    }

    @ParameterizedTest
    @ValueSource(strings = {"models", "metal models", "metal models torch"})
    void thePinThatMattersIsFollowed(String moved) throws IOException {
        JsonNode report = bisectUplift(moved, "models", "");

        assertThat(report.path("chain").findValuesAsText("commit")).containsExactly(mlir.get(1), models.get(5));
    }

    @Test
    void theFirstPinIsFollowedWhenItIsTheOne() throws IOException {
        assertThat(bisectUplift("metal models torch", "metal", "")
                        .path("culprit")
                        .asText())
                .isEqualTo(metal.get(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"torch", "metal models torch"})
    void aVersionThatMattersIsNamed(String moved) throws IOException {
        JsonNode report = bisectUplift(moved, "torch", "");

        assertThat(report.path("culprit").asText()).isEqualTo(mlir.get(1));
        assertThat(report.path("reason").asText()).isEqualTo("pin-change");
        assertThat(report.path("message").asText())
                .contains(
                        "It moves the pin of torch in requirements.txt from 2.9 to slow.", "That change is the cause");
    }

    @Test
    void allPinsAreClearedBeforeTheUpliftsOwnCodeIsBlamed() throws IOException {
        JsonNode report = bisectUplift("metal models torch", "own", "");

        assertThat(report.path("message").asText())
                .contains("Its own changes are the cause, and not metal or models or torch");
    }

    @Test
    void twoStepsInsideOneUpliftAreBothFound() throws IOException {
        metal = fleet.history("metal", 8, n -> Map.of("api", "1", "cost", n < 2 ? "0" : n < 6 ? "5" : "15"));
        mlir = fleet.mlir(metal, "01", "01x", "71x");
        fleet.measuresCost = true;

        JsonNode report = bisect("metric: {pattern: x}");

        assertThat(report.path("steps").valueStream().map(it -> it.get("commit").asText()))
                .containsExactly(metal.get(2), metal.get(6));
        assertThat(report.path("steps")
                        .valueStream()
                        .map(it -> it.at("/chain/0/commit").asText()))
                .containsOnly(mlir.get(2));
        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(6));
    }

    @Test
    void eachTestDescendsThroughThePins() throws IOException {
        stack("11111111", 4, "01x", "71x");

        JsonNode tests = bisect("each: test").path("tests");

        assertThat(tests)
                .singleElement()
                .satisfies(test -> assertThat(test.path("chain").findValuesAsText("commit"))
                        .containsExactly(mlir.get(2), metal.get(4)));
    }

    @Test
    void aVersionThatOnlyCannotGoAloneIsNotBlamed() throws IOException {
        metal = fleet.metal("1", 99);
        mlir = fleet.history(
                "mlir",
                2,
                n -> Map.of(
                        PinnedFleet.PIN_FILE,
                        "set(VERSION " + metal.get(0) + ")",
                        "requirements.txt",
                        n == 0 ? "torch==1" : "torch==slow",
                        "uses_api",
                        "1",
                        n == 1 ? "slow" : "fast",
                        "yes"));

        JsonNode report = fleet.report(
                "mlir",
                "good: %s, pins: [[%s, {name: torch, file: requirements.txt, pattern: 'torch==(.+)'}]]"
                        .formatted(mlir.get(0), fleet.pin("metal")));

        assertThat(report.path("message").asText()).contains("from 1 to slow").doesNotContain("the cause");
    }
}
