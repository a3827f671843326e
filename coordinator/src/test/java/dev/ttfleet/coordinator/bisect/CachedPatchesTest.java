package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

/** Which cached patch a dependency's commit is built with, and how many are tried. */
class CachedPatchesTest extends PinnedCase {
    /** The rung and the patches of each row for a commit of metal. */
    private List<String> builds(JsonNode rows, int commit) {
        return StreamSupport.stream(rows.spliterator(), false)
                .filter(row -> row.path("commit").asText().equals(metal.get(commit)))
                .map(row ->
                        row.path("rung").asText() + " " + row.at("/patches/0").asText())
                .map(String::strip)
                .toList();
    }

    @Test
    void commitTakesItsOwnPatchAndItsNeighbourBorrowsTheNearest() throws IOException {
        stack("12331", 3, "41");
        fleet.cache(metal.get(3), PinnedFleet.diff("uses_api", "1", "3"));
        fleet.cache(metal.get(0), PinnedFleet.diff("uses_api", "1", "9"));

        JsonNode report = bisect("");

        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(3));
        assertThat(builds(report.path("probes"), 3)).containsOnly("commit-patch patch 1");
        assertThat(builds(report.path("probes"), 2)).containsOnly("neighbour-patch patch 1");
        assertThat(builds(report.path("failed_builds"), 2)).containsExactly("uplift");
        assertThat(report.path("failed_builds"))
                .allMatch(it -> it.path("started").isTextual());
    }

    @Test
    void maxRepairsCountsOnlyTheBuildsWithPatches() throws IOException {
        stack("121", 2, "21");
        // The newest is tried first.
        for (String uses : List.of("1 2", "8", "9")) {
            fleet.patches.addByHand("user", Instant.EPOCH, null, null, PinnedFleet.diff("uses_api", "1", uses));
        }

        JsonNode report = bisect("max_repairs: 2");

        assertThat(report.path("outcome").asText()).isEqualTo("ambiguous");
        assertThat(report.path("probes").toString()).contains("max_repairs (2) is reached");
        assertThat(builds(report.path("failed_builds"), 1))
                .containsExactly("uplift", "hand-patch patch 3", "hand-patch patch 2");
        assertThat(bisect("max_repairs: 3").path("culprit").asText()).isEqualTo(metal.get(2));
    }

    @Test
    void guessesLeaveTheLastRepairToTheFixer() throws IOException {
        stack("1221", 2, "31");
        fleet.cache(metal.get(3), PinnedFleet.diff("uses_api", "1", "9"));

        JsonNode report = bisect("max_repairs: 1, fixer: fix");

        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(2));
        assertThat(report.path("failed_builds").findValuesAsText("rung")).doesNotContain("neighbour-patch");
        assertThat(fleet.fixerCalls).hasSize(1);
    }

    @Test
    void wrongGuessIsFollowedByTheFixer() throws IOException {
        stack("1221", 2, "31");
        fleet.cache(metal.get(3), PinnedFleet.diff("uses_api", "1", "9"));

        JsonNode report = bisect("max_repairs: 2, fixer: fix");

        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(2));
        assertThat(report.path("failed_builds").findValuesAsText("rung"))
                .containsSubsequence("neighbour-patch", "fixer");
        assertThat(fleet.fixerCalls).containsExactly("error: api 1 against 2");
    }
}
