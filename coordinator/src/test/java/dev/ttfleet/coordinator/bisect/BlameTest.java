package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Ways in which a descent could blame the wrong commit, or give a wrong reason. */
class BlameTest extends PinnedCase {
    @Test
    void changeOfAnApiIsNotBlamedForAnUpliftThatBuildsAndFailsItsTest() throws IOException {
        stack("1222", 3, "32");

        assertThat(bisect("on_build_failure: bad").path("culprit").asText()).isEqualTo(metal.get(3));
    }

    @Test
    void upliftThatDoesNotBuildIsFollowedToTheCommitThatBrokeIt() throws IOException {
        stack("1122", 99, "31");

        assertThat(bisect("on_build_failure: bad, fixer: fix").path("culprit").asText())
                .isEqualTo(metal.get(2));
        assertThat(fleet.fixerCalls).isEmpty();
    }

    @Test
    void regressionThatDoesNotComeBackClearsNoDependency() throws IOException {
        stack("111", 2, "21other");
        fleet.passesByChance = unit -> !unit.key().contains("@0.");

        JsonNode report = bisect("");

        assertThat(report.path("reason").asText()).isEqualTo("dependency-unproven");
        assertThat(report.path("message").asText()).doesNotContain("own changes");
    }

    @Test
    void patchThatMovesTheResultClearsNoDependency() throws IOException {
        stack("121", 2, "21");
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
        stack("11111", 4, "21", "41");

        JsonNode report = bisect("");

        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(4));
        assertThat(report.path("probes").findValuesAsText("commit"))
                .contains(metal.get(2))
                .doesNotContain(metal.get(0), metal.get(1));
    }

    @Test
    void referenceNamedByHandSuppliesTheFix() throws IOException {
        stack("1221", 2, "31", "32");
        String range = "bad: " + mlir.get(1);
        assertThat(bisect(range).path("outcome").asText()).isEqualTo("ambiguous");

        JsonNode report = bisect(range + ", fix_ref: " + mlir.get(2));

        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(2));
        assertThat(report.path("probes").findValuesAsText("rung")).contains("uplift-changes");
    }
}
