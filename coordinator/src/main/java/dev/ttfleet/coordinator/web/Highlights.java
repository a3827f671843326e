package dev.ttfleet.coordinator.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The few things that a report's reader will open first.
 *
 * @param points the best point of each finding of a sweep
 * @param attempts a bisect's bad probes, the latest first as it is the nearest to the culprit; and the first failed run of each cell of a matrix
 */
public record Highlights(List<String> points, List<Long> attempts) {
    private static final int MOST = 20;
    private static final Set<String> HARMLESS = Set.of("good", "pass", "skip");

    /** All else is passed over as it is read, since a whole report can have a million points. */
    private record Lists(
            @Nullable JsonNode findings,
            @Nullable JsonNode probes,
            @Nullable JsonNode cells) {}

    public static Highlights in(byte[] jsonReport) {
        Lists lists = Json.read(jsonReport, Lists.class);
        List<JsonNode> probes =
                rows(lists.probes()).filter(Highlights::failed).collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(probes);
        Stream<JsonNode> runs = rows(lists.cells())
                .flatMap(cell ->
                        rows(cell.get("results")).filter(Highlights::failed).limit(1));
        return new Highlights(
                firstTexts(rows(lists.findings()), "point").toList(),
                firstTexts(Stream.concat(probes.stream(), runs), "attempt")
                        .map(id -> Long.valueOf(id.substring(id.lastIndexOf('.') + 1)))
                        .toList());
    }

    private static Stream<JsonNode> rows(@Nullable JsonNode list) {
        return list == null ? Stream.empty() : list.valueStream();
    }

    private static boolean failed(JsonNode row) {
        return !HARMLESS.contains(row.path("verdict").asText());
    }

    private static Stream<String> firstTexts(Stream<JsonNode> rows, String field) {
        return rows.map(it -> it.path(field).asText(""))
                .filter(it -> !it.isEmpty())
                .distinct()
                .limit(MOST);
    }
}
