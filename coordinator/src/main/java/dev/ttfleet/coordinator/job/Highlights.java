package dev.ttfleet.coordinator.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** The few points and attempts whose logs go into a report's HTML file. */
public record Highlights(List<String> points, List<Long> attempts) {
    private static final int MOST = 20;

    /** From a report's rows that have a {@code point}, and those that have an {@code attempt}. */
    public static Highlights of(Stream<JsonNode> withPoints, Stream<JsonNode> withAttempts) {
        return new Highlights(
                first(withPoints, "point").toList(),
                first(withAttempts, "attempt")
                        .map(id -> Long.valueOf(id.substring(id.lastIndexOf('.') + 1)))
                        .toList());
    }

    private static Stream<String> first(Stream<JsonNode> rows, String field) {
        return rows.map(it -> it.path(field).asText(""))
                .filter(it -> !it.isEmpty())
                .distinct()
                .limit(MOST);
    }
}
