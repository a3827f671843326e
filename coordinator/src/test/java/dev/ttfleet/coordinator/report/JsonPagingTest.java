package dev.ttfleet.coordinator.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.common.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonPagingTest {
    private static final String HOSTILE = "\\\"],{\"points\":[é\\";

    private static ObjectNode report(int from, int to) {
        ObjectNode report =
                Json.mapper().createObjectNode().put("name", "points").put("rate", 0.1);
        report.putObject("nested").putArray("points").add(1).add(2);
        var rows = report.putArray("points");
        IntStream.range(from, to).forEach(n -> rows.addObject().put("n", n).put("text", HOSTILE));
        report.putArray("notes").add(HOSTILE);
        return report;
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1", "1, 0, 1", "30, 0, 2", "30, 28, 2", "30, 29, 15", "30, 50, 1"})
    void aPageHasItsRowsAndAllTheRest(int total, int after, int limit) throws IOException {
        var page = new ByteArrayOutputStream();
        JsonPaging.copy(
                new ByteArrayInputStream(Json.bytes(report(0, total).put("page", "an earlier one"))),
                after,
                limit,
                page);
        ObjectNode expected = report(Math.min(after, total), Math.min(after + limit, total));
        expected.putObject("page")
                .put("total", total)
                .put("next", after + limit < total ? Integer.valueOf(after + limit) : null);
        assertThat(page.toString(StandardCharsets.UTF_8)).isEqualTo(expected.toString());
    }
}
