package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ways in which a descent could blame the wrong commit, or give a wrong reason. */
class BlameTest {
    private PinnedFleet fleet;
    private List<String> metal;
    private List<String> mlir;

    @BeforeEach
    void open(@TempDir Path folder) {
        fleet = new PinnedFleet(folder);
    }

    @AfterEach
    void close() {
        fleet.close();
    }

    private void metal(String apis, int slowFrom) throws IOException {
        metal = fleet.metal(apis, slowFrom);
    }

    private void mlir(String... commits) throws IOException {
        mlir = fleet.mlir(metal, commits);
    }

    private JsonNode bisect(String more) {
        return fleet.report("mlir", "good: %s, pins: [%s], %s".formatted(mlir.get(0), fleet.pin("metal"), more));
    }

    @Test
    void changeOfAnApiIsNotBlamedForAnUpliftThatBuildsAndFailsItsTest() throws IOException {
        metal("1222", 3);
        mlir("01", "32");

        assertThat(bisect("on_build_failure: bad").path("culprit").asText()).isEqualTo(metal.get(3));
    }

    @Test
    void upliftThatDoesNotBuildIsFollowedToTheCommitThatBrokeIt() throws IOException {
        metal("1122", 99);
        mlir("01", "31");

        assertThat(bisect("on_build_failure: bad, fixer: fix").path("culprit").asText())
                .isEqualTo(metal.get(2));
        assertThat(fleet.fixerCalls).isEmpty();
    }

    @Test
    void regressionThatDoesNotComeBackClearsNoDependency() throws IOException {
        metal("111", 2);
        mlir("01", "21other");
        fleet.passesByChance = unit -> !unit.key().contains("@0.");

        JsonNode report = bisect("");

        assertThat(report.path("reason").asText()).isEqualTo("dependency-unproven");
        assertThat(report.path("message").asText()).doesNotContain("own changes");
    }

    @Test
    void patchThatMovesTheResultClearsNoDependency() throws IOException {
        metal("121", 2);
        mlir("01", "21");
        String slow =
                "diff --git a/slow b/slow\nnew file mode 100644\n--- /dev/null\n+++ b/slow\n@@ -0,0 +1 @@\n+yes\n";
        fleet.patches.addByHand("user", Instant.EPOCH, null, null, PinnedFleet.diff("uses_api", "1", "1 2") + slow);

        JsonNode report = bisect("");

        assertThat(report.path("culprit").asText()).isEqualTo(mlir.get(1));
        assertThat(report.path("reason").asText()).isEqualTo("dependency-unproven");
        assertThat(report.path("message").asText())
                .contains("with the uplift plus patch 1", "the cause may still lie in metal")
                .doesNotContain("own changes");
    }

    @Test
    void innerRangeStartsAtThePinOfTheCulpritsParent() throws IOException {
        metal("11111", 4);
        mlir("01", "21", "41");

        JsonNode report = bisect("");

        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(4));
        assertThat(report.path("probes").findValuesAsText("commit"))
                .contains(metal.get(2))
                .doesNotContain(metal.get(0), metal.get(1));
    }

    @Test
    void referenceNamedByHandSuppliesTheFix() throws IOException {
        metal("1221", 2);
        mlir("01", "31", "32");
        String range = "bad: " + mlir.get(1);
        assertThat(bisect(range).path("outcome").asText()).isEqualTo("ambiguous");

        JsonNode report = bisect(range + ", fix_ref: " + mlir.get(2));

        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(2));
        assertThat(report.path("probes").findValuesAsText("rung")).contains("uplift-changes");
    }
}
