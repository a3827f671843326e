package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;

/**
 * Some rows of a JSON report's long list, with all the rest of the report. It is copied token by token, since a tree of
 * a million rows would not fit in memory.
 *
 * @param after the number of rows to pass over
 */
record ReportPage(long after, long limit) {
    private static final Set<String> LONG_LISTS = Set.of("points", "probes", "cells");

    void copy(byte[] report, OutputStream out) throws IOException {
        try (JsonParser from = Json.mapper().createParser(report)) {
            JsonGenerator to = Json.mapper().createGenerator(out);
            long rows = 0;
            from.nextToken();
            to.writeStartObject();
            while (from.nextToken() == JsonToken.FIELD_NAME) {
                String name = from.currentName();
                to.writeFieldName(name);
                if (from.nextToken() == JsonToken.START_ARRAY && LONG_LISTS.contains(name)) {
                    rows = copyRows(from, to);
                } else {
                    to.copyCurrentStructure(from);
                }
            }
            to.writeObjectFieldStart("page");
            to.writeNumberField("total", rows);
            to.writeObjectField("next", after + limit < rows ? after + limit : null);
            to.writeEndObject();
            to.writeEndObject();
            to.flush();
        }
    }

    private long copyRows(JsonParser from, JsonGenerator to) throws IOException {
        long row = 0;
        to.writeStartArray();
        for (; from.nextToken() != JsonToken.END_ARRAY; row++) {
            if (row >= after && row < after + limit) {
                to.copyCurrentStructure(from);
            } else {
                from.skipChildren();
            }
        }
        to.writeEndArray();
        return row;
    }
}
