package dev.ttfleet.coordinator.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Page;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;

/** Cuts a page out of a JSON report as it is read. */
final class JsonPaging {
    private static final Set<String> LONG_LISTS = Set.of("points", "probes", "cells", "maps");

    private JsonPaging() {}

    static void copy(InputStream report, long after, long limit, OutputStream page) throws IOException {
        try (JsonParser in = Json.mapper().createParser(report);
                JsonGenerator out = Json.mapper()
                        .createGenerator(page)
                        .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                        .disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)) {
            long rows = 0;
            in.nextToken();
            out.writeStartObject();
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                if (in.nextToken() == JsonToken.START_ARRAY && LONG_LISTS.contains(field)) {
                    out.writeArrayFieldStart(field);
                    for (; in.nextToken() != JsonToken.END_ARRAY; rows++) {
                        if (rows >= after && rows - after < limit) {
                            out.copyCurrentStructure(in);
                        } else {
                            in.skipChildren();
                        }
                    }
                    out.writeEndArray();
                } else if (field.equals("page")) {
                    in.skipChildren();
                } else {
                    out.writeFieldName(field);
                    out.copyCurrentStructure(in);
                }
            }
            out.writePOJOField("page", Page.of(rows, after, limit));
            out.writeEndObject();
        }
    }
}
