package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** A sweep's JSON report, as lines that are easy to compare. */
final class Reports {
    private Reports() {}

    /** As in "math after_dest_wait mismatch [5,6]". */
    static List<String> findings(JsonNode report) {
        return report.path("findings")
                .valueStream()
                .map(it -> String.join(
                        " ",
                        it.path("actor").asText(),
                        it.path("position").asText(),
                        it.path("kind").asText(),
                        it.path("counts").toString()))
                .toList();
    }

    /** Checks that the report has that many points, each there once, done, and with that many runs. */
    static void assertComplete(JsonNode report, int points, int runs) {
        assertThat(report.path("points").valueStream().map(it -> it.path("id").asText()))
                .hasSize(points)
                .doesNotHaveDuplicates();
        assertThat(report.path("points")).allSatisfy(point -> {
            assertThat(point.path("status").asText()).isEqualTo("done");
            assertThat(point.path("runs").asInt()).isEqualTo(runs);
        });
    }

    static void assertClean(JsonNode report, int points, int runs) {
        assertComplete(report, points, runs);
        assertThat(report.path("points"))
                .allSatisfy(point -> assertThat(Stream.of("mismatches", "nans", "hangs", "errors")
                                .map(it -> point.path(it).asInt()))
                        .containsOnly(0));
        assertThat(report.path("outcome").asText()).isEqualTo("nothing-reproduced");
    }
}
