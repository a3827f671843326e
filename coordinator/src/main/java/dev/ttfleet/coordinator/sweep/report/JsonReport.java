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
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report for programs. It is streamed, since a sweep can have a million points. */
final class JsonReport {
    private final SweepView sweep;
    private final JobStatus job;

    JsonReport(SweepView sweep, JobStatus job) {
        this.sweep = sweep;
        this.job = job;
    }

    void write(Writer out) throws IOException {
        try (JsonGenerator json = Json.mapper()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)) {
            json.writeStartObject();
            head(json);
            json.writeArrayFieldStart("findings");
            for (FindingView finding : sweep.findings()) {
                finding(json, finding);
            }
            json.writeEndArray();
            context(json);
            controls(json, "baselines", it -> it.kind() == ControlView.Kind.BASELINE);
            controls(json, "controls", it -> it.kind() != ControlView.Kind.BASELINE);
            confirmations(json);
            json.writeArrayFieldStart("points");
            for (LaneView lane : sweep.lanes()) {
                for (int index = 0; index < lane.measurements().size(); index++) {
                    point(json, lane, index);
                }
            }
            json.writeEndArray();
            json.writeEndObject();
        }
    }

    private void head(JsonGenerator json) throws IOException {
        json.writeStringField("job", job.id());
        json.writeStringField("kind", "sweep");
        json.writeStringField("name", job.name());
        json.writeStringField("state", Json.word(job.state()));
        json.writeStringField("outcome", job.outcome());
        json.writeStringField("message", job.message());
        json.writeBooleanField("simulated", sweep.simulated());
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

    private void context(JsonGenerator json) throws IOException {
        var census = new Census(sweep.lanes());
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
                "escalations",
                new Escalated(
                        sweep.escalations(),
                        Stream.of(Escalation.values())
                                .filter(it -> !sweep.escalations().contains(it))
                                .toList()));
        json.writePOJOField("boards", sweep.boards());
    }

    private void finding(JsonGenerator json, FindingView finding) throws IOException {
        CheckView best = finding.best();
        json.writeStartObject();
        axes(json, finding.series(), finding.arch());
        json.writeStringField("kind", Json.word(finding.kind()));
        json.writePOJOField("counts", finding.counts());
        json.writePOJOField("only_on", finding.onlyOn());
        json.writePOJOField("shown_on", finding.shownOn());
        json.writePOJOField("clean_on", finding.cleanOn());
        json.writePOJOField("edges", finding.edges());
        json.writeStringField("point", sweep.id(finding.series(), best.count(), finding.arch()));
        json.writePOJOField("confirmation", finding.kind().rate(best.runs()));
        json.writePOJOField("baseline", finding.kind().rate(best.baseline()));
        optional(json, "evidence", best.evidence());
        json.writeEndObject();
    }

    private void controls(JsonGenerator json, String field, Predicate<ControlView> which) throws IOException {
        json.writeArrayFieldStart(field);
        for (ControlView control : sweep.controls().stream().filter(which).toList()) {
            json.writeStartObject();
            json.writeStringField("id", control.id());
            json.writeStringField("kind", Json.word(control.kind()));
            optional(json, "ref", control.ref());
            json.writeStringField("arch", control.arch());
            json.writeStringField("board", control.board());
            tally(json, control.tally());
            json.writeBooleanField("sick", control.sick());
            optional(json, "reason", control.reason());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void confirmations(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("confirmations");
        for (LaneView lane : sweep.lanes()) {
            for (CheckView check : lane.checks()) {
                json.writeStartObject();
                json.writeStringField("point", sweep.id(lane.series(), check.count(), lane.arch()));
                json.writeStringField("board", check.board());
                tally(json, check.runs());
                json.writePOJOField("baseline", check.baseline());
                json.writePOJOField("shown", check.shown());
                json.writeBooleanField("decided", check.decided());
                json.writeEndObject();
            }
        }
        json.writeEndArray();
    }

    private void point(JsonGenerator json, LaneView lane, int index) throws IOException {
        Measurement measurement = lane.measurements().get(index);
        int count = lane.series().counts().get(index);
        json.writeStartObject();
        json.writeStringField("id", sweep.id(lane.series(), count, lane.arch()));
        axes(json, lane.series(), lane.arch());
        json.writeNumberField("count", count);
        json.writeStringField("status", Json.word(measurement.status()));
        tally(json, measurement.tally());
        json.writeStringField("board", measurement.board());
        optional(json, "reason", measurement.reason());
        optional(json, "injection", measurement.injection() == null ? null : Json.word(measurement.injection()));
        optional(json, "jit_cache", measurement.cacheLine());
        json.writeEndObject();
    }

    private static void axes(JsonGenerator json, Series series, String arch) throws IOException {
        NamedDelay delay = series.delay();
        json.writeStringField("actor", delay.actor());
        json.writeStringField("position", delay.position());
        optional(json, "arch", arch.isEmpty() ? null : arch);
        optional(json, "ref", series.ref());
        optional(json, "filler", delay.filler());
        optional(json, "placement", delay.placement());
        optional(json, "unit", delay.unit() == null ? null : Json.word(delay.unit()));
        if (delay.core() != null) {
            json.writePOJOField("core", delay.core());
        }
        if (series.with() != null) {
            json.writePOJOField("with", series.with());
        }
    }

    private static void tally(JsonGenerator json, Tally tally) throws IOException {
        json.writeNumberField("runs", tally.runs());
        json.writeNumberField("mismatches", tally.mismatches());
        json.writeNumberField("nans", tally.nans());
        json.writeNumberField("hangs", tally.hangs());
        json.writeNumberField("errors", tally.errors());
    }

    private static void optional(JsonGenerator json, String field, @Nullable String value) throws IOException {
        if (value != null) {
            json.writeStringField(field, value);
        }
    }
}
