package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.HostPath;
import dev.ttfleet.coordinator.sweep.odds.Rate;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.plan.Escalation;
import dev.ttfleet.coordinator.sweep.plan.NamedDelay;
import dev.ttfleet.coordinator.sweep.plan.Series;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import dev.ttfleet.coordinator.sweep.plan.Version;
import dev.ttfleet.coordinator.sweep.sites.Role;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON object about a sweep as it is streamed, with the parts that read alike in every such report. */
final class JsonParts implements Closeable {
    private final SweepView sweep;
    private final JsonGenerator json;

    /** Writes one element of a list. */
    interface Element<T> {
        void write(T element) throws IOException;
    }

    JsonParts(SweepView sweep, Writer out) throws IOException {
        this.sweep = sweep;
        this.json = Json.mapper()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
        json.writeStartObject();
    }

    JsonGenerator json() {
        return json;
    }

    /** Writes an object for each element. */
    <T> void list(String field, Iterable<T> elements, Element<T> fields) throws IOException {
        json.writeArrayFieldStart(field);
        for (T element : elements) {
            json.writeStartObject();
            fields.write(element);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    void head(JobStatus job) throws IOException {
        json.writeStringField("job", job.id());
        json.writeStringField("kind", "sweep");
        json.writeStringField("name", job.name());
        json.writeStringField("state", Json.word(job.state()));
        json.writeStringField("outcome", job.outcome());
        json.writeStringField("message", job.message());
        json.writeBooleanField("simulated", sweep.simulation().simulated());
        json.writeStringField("simulator", sweep.simulation().simulator());
    }

    private record Swept(
            @Nullable String ref,
            @Nullable String repo,
            @Nullable String commit,
            @Nullable String path) {
        static Swept of(Version version) {
            Checkout checkout = version.tree().source().checkout();
            HostPath path = version.tree().source().hostPath();
            return new Swept(
                    version.ref(),
                    checkout == null ? null : checkout.repo(),
                    checkout == null ? null : checkout.commit(),
                    path == null ? null : path.path());
        }
    }

    private record ActorRow(String name, Role role, String file, String status) {}

    private record Escalated(List<Escalation> tried, List<Escalation> notTried) {}

    void context(JobStatus job) throws IOException {
        var census = sweep.census();
        var notes = new Notes(sweep, census);
        SweepPlan plan = sweep.plan();
        json.writePOJOField("notes", notes.all());
        json.writeBooleanField("inert", census.inert());
        json.writeBooleanField("fast_dispatch_only", notes.fastDispatchOnly().isPresent());
        if ("nothing-reproduced".equals(job.outcome())) {
            json.writeNumberField("rate_ruled_out", Rate.ruledOutBy(plan.trial().runs()));
        }
        json.writePOJOField("sources", plan.versions().stream().map(Swept::of).toList());
        json.writeStringField("dispatch", Json.word(plan.trial().dispatch()));
        json.writeStringField("hooks", plan.versions().get(0).hooks().automatic() ? "auto" : "manual");
        json.writePOJOField(
                "actors",
                sweep.actors().stream()
                        .map(it -> new ActorRow(it.name(), it.role(), it.file(), sweep.statusOf(it)))
                        .toList());
        json.writePOJOField(
                "coverage", plan.versions().stream().flatMap(Coverage::rows).toList());
        json.writePOJOField("escalations", new Escalated(sweep.escalations(), sweep.escalationsLeft()));
        json.writePOJOField("boards", sweep.boards());
    }

    void finding(FindingView finding) throws IOException {
        CheckView best = finding.best();

        axes(finding.series(), finding.arch());
        json.writeStringField("kind", Json.word(finding.kind()));
        json.writePOJOField("counts", finding.counts());
        json.writePOJOField("only_on", finding.onlyOn());
        json.writePOJOField("shown_on", finding.shownOn());
        json.writePOJOField("clean_on", finding.cleanOn());
        json.writePOJOField("edges", finding.edges());
        json.writeStringField("point", sweep.id(finding.series(), best.count(), finding.arch()));
        json.writePOJOField("confirmed_on", best.boards());
        json.writePOJOField("confirmation", finding.kind().rate(best.runs()));
        json.writePOJOField("baseline", finding.kind().rate(best.baseline()));
        optional("evidence", best.evidence());
    }

    void control(ControlView control) throws IOException {
        json.writeStringField("id", control.id());
        json.writeStringField("kind", Json.word(control.kind()));
        optional("ref", control.ref());
        json.writeStringField("arch", control.arch());
        json.writeStringField("board", control.board());
        tally(control.tally());
        json.writeBooleanField("sick", control.sick());
        optional("reason", control.reason());
    }

    void confirmation(CheckView check) throws IOException {
        json.writeStringField("point", sweep.id(check.point(), check.arch()));
        json.writeStringField("board", check.board());
        tally(check.runs());
        json.writePOJOField("baseline", check.baseline());
        json.writePOJOField("shown", check.shown());
        json.writeBooleanField("decided", check.decided());
    }

    void point(PointView point) throws IOException {
        LaneView lane = point.lane();
        json.writeStringField("id", sweep.id(lane.series(), point.count(), lane.arch()));
        axes(lane.series(), lane.arch());
        json.writeNumberField("count", point.count());
        measurement(point.measurement());
    }

    void measurement(Measurement measurement) throws IOException {
        json.writeStringField("status", Json.word(measurement.status()));
        tally(measurement.tally());
        json.writeStringField("board", measurement.board());
        optional("reason", measurement.reason());
        optional("injection", measurement.injection() == null ? null : Json.word(measurement.injection()));
        optional("jit_cache", measurement.cacheLine());
    }

    void axes(Series series, String arch) throws IOException {
        NamedDelay delay = series.delay();
        json.writeStringField("actor", delay.actor());
        json.writeStringField("position", delay.position());
        optional("arch", arch.isEmpty() ? null : arch);
        optional("ref", series.ref());
        optional("filler", delay.filler());
        optional("placement", delay.placement());
        optional("unit", delay.unit() == null ? null : Json.word(delay.unit()));
        if (delay.core() != null) {
            json.writePOJOField("core", delay.core());
        }
        if (series.with() != null) {
            json.writePOJOField("with", series.with());
        }
    }

    private void tally(Tally tally) throws IOException {
        json.writeNumberField("runs", tally.runs());
        json.writeNumberField("mismatches", tally.mismatches());
        json.writeNumberField("nans", tally.nans());
        json.writeNumberField("hangs", tally.hangs());
        json.writeNumberField("errors", tally.errors());
    }

    private void optional(String field, @Nullable String value) throws IOException {
        if (value != null) {
            json.writeStringField(field, value);
        }
    }

    /** Only a report that was written to its end is valid JSON. */
    void finish() throws IOException {
        json.writeEndObject();
    }

    @Override
    public void close() throws IOException {
        json.close();
    }
}
