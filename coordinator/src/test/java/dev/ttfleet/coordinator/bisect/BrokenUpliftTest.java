package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With {@code on_build_failure: bad}, below an uplift that allows for a new API and does not build all the same. */
class BrokenUpliftTest extends PinnedCase {
    private JsonNode bisect(String apis, String abis, String upliftsAbi) throws IOException {
        metal = fleet.history(
                "metal",
                apis.length(),
                n -> Map.of("api", apis.substring(n, n + 1), "abi", abis.substring(n, n + 1), "n", "n" + n));
        mlir = fleet.history(
                "mlir",
                2,
                n -> Map.of(
                        PinnedFleet.PIN_FILE,
                        "set(VERSION " + metal.get(n * (apis.length() - 1)) + ")",
                        "uses_api",
                        n == 0 ? "1" : "2",
                        "uses_abi",
                        n == 0 ? "1" : upliftsAbi));
        return bisect("on_build_failure: bad, fixer: fix");
    }

    @ParameterizedTest
    @CsvSource({"12222, 11122, 3", "11122, 12222, 1"})
    void theBreakThatItLeftIsBlamedAndNotTheOneThatItMended(String apis, String abis, int culprit) throws IOException {
        JsonNode report = bisect(apis, abis, "1");

        assertThat(report.path("culprit").asText())
                .as(report.path("message").asText())
                .isEqualTo(metal.get(culprit));
        assertThat(fleet.fixerCalls).isEmpty();
    }

    @Test
    void aCommitWithBothBreaksIsNamedButNotBlamed() throws IOException {
        JsonNode report = bisect("11222", "11222", "1");

        assertThat(report.path("reason").asText()).isEqualTo("inseparable");
        assertThat(report.path("message").asText()).contains(metal.get(2).substring(0, 10));
    }

    @Test
    void aSlipOfItsOwnGetsNoCommitOfTheDependencyBlamed() throws IOException {
        JsonNode report = bisect("1122", "1111", "9");

        assertThat(report.path("culprit").asText())
                .as(report.path("message").asText())
                .isEqualTo(mlir.get(1));
    }
}
