package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ttfleet.common.api.JobStatus;
import java.io.IOException;
import java.io.Writer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The report for programs, whole or a page of its points. It is streamed, since a sweep can have a million. */
final class JsonReport {
    private final SweepView sweep;

    JsonReport(SweepView sweep) {
        this.sweep = sweep;
    }

    void whole(JobStatus job, Writer out) throws IOException {
        try (var parts = new JsonParts(sweep, out)) {
            allButPoints(parts, job);
            points(parts, 0, Long.MAX_VALUE, parts::point);
            parts.finish();
        }
    }

    void page(JobStatus job, long after, long limit, Writer out) throws IOException {
        try (var parts = new JsonParts(sweep, out)) {
            allButPoints(parts, job);
            points(parts, after, limit, parts::point);
            place(parts.json(), after, limit);
            parts.finish();
        }
    }

    void rows(long after, long limit, Writer out) throws IOException {
        var checks = new IdentityHashMap<LaneView, Map<Integer, List<CheckView>>>();
        try (var parts = new JsonParts(sweep, out)) {
            points(parts, after, limit, point -> {
                parts.point(point);
                Map<Integer, List<CheckView>> byCount = checks.computeIfAbsent(
                        point.lane(), lane -> lane.checks().stream().collect(Collectors.groupingBy(CheckView::count)));
                parts.list("confirmations", byCount.getOrDefault(point.count(), List.of()), parts::confirmation);
            });
            place(parts.json(), after, limit);
            parts.finish();
        }
    }

    private void allButPoints(JsonParts parts, JobStatus job) throws IOException {
        parts.head(job);
        parts.list("findings", sweep.findings(), parts::finding);
        parts.context(job);
        parts.list("baselines", sweep.controls(ControlView.Kind.BASELINE), parts::control);
        parts.list("controls", sweep.otherControls(), parts::control);
        parts.list(
                "confirmations",
                sweep.lanes().stream().flatMap(it -> it.checks().stream()).toList(),
                parts::confirmation);
    }

    private void points(JsonParts parts, long after, long limit, JsonParts.Element<PointView> fields)
            throws IOException {
        JsonGenerator json = parts.json();
        json.writeArrayFieldStart("points");
        long toPass = after;
        long left = limit;
        for (LaneView lane : sweep.lanes()) {
            int size = lane.measurements().size();
            int passed = (int) Math.min(toPass, size);
            toPass -= passed;
            for (int index = passed; index < size && left > 0; index++, left--) {
                json.writeStartObject();
                fields.write(new PointView(lane, index));
                json.writeEndObject();
            }
        }
        json.writeEndArray();
    }

    private void place(JsonGenerator json, long after, long limit) throws IOException {
        long total = sweep.rows();
        json.writeObjectFieldStart("page");
        json.writeNumberField("total", total);
        json.writeObjectField("next", limit < total - after ? after + limit : null);
        json.writeEndObject();
    }
}
