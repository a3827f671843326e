package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.HostPath;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.sweep.odds.Rate;
import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.plan.Escalation;
import dev.ttfleet.coordinator.sweep.plan.NamedDelay;
import dev.ttfleet.coordinator.sweep.plan.Series;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import dev.ttfleet.coordinator.sweep.plan.Version;
import dev.ttfleet.coordinator.sweep.sites.Core;
import dev.ttfleet.coordinator.sweep.sites.Role;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a sweep's JSON reports. Their fields are a public format. */
public final class JsonRows {
    private JsonRows() {}

    record Axes(
            String actor,
            String position,
            @Nullable String arch,
            @Nullable String ref,
            @Nullable String filler,
            @Nullable String placement,
            NamedDelay.@Nullable Measure unit,
            @Nullable Core core,
            @Nullable NamedDelay with) {
        static Axes of(Series series, String arch) {
            NamedDelay delay = series.delay();
            return new Axes(
                    delay.actor(),
                    delay.position(),
                    arch.isEmpty() ? null : arch,
                    series.ref(),
                    delay.filler(),
                    delay.placement(),
                    delay.unit(),
                    delay.core(),
                    series.with());
        }
    }

    record FindingRow(
            @JsonUnwrapped Axes axes,
            Symptom kind,
            List<Integer> counts,
            List<String> onlyOn,
            List<String> shownOn,
            List<String> cleanOn,
            List<String> edges,
            String point,
            List<String> confirmedOn,
            Rate confirmation,
            Rate baseline,
            @Nullable String evidence) {
        static FindingRow of(FindingView found, SweepView sweep) {
            CheckView best = found.best();
            return new FindingRow(
                    Axes.of(found.series(), found.arch()),
                    found.kind(),
                    found.counts(),
                    found.onlyOn(),
                    found.shownOn(),
                    found.cleanOn(),
                    found.edges(),
                    sweep.id(best.point(), found.arch()),
                    List.of(best.board()),
                    found.kind().rate(best.runs()),
                    found.kind().rate(best.baseline()),
                    best.evidence());
        }
    }

    record ControlRow(
            String id,
            ControlView.Kind kind,
            @Nullable String ref,
            String arch,
            String board,
            @JsonUnwrapped Tally tally,
            boolean sick,
            @Nullable String reason) {
        static List<ControlRow> of(List<ControlView> controls) {
            return controls.stream()
                    .map(it -> new ControlRow(
                            it.id(), it.kind(), it.ref(), it.arch(), it.board(), it.tally(), it.sick(), it.reason()))
                    .toList();
        }
    }

    record CheckRow(
            String point,
            String board,
            @JsonUnwrapped Tally runs,
            Tally baseline,
            List<Symptom> shown,
            boolean decided) {
        static List<CheckRow> of(Stream<CheckView> checks, SweepView sweep) {
            return checks.map(it -> new CheckRow(
                            sweep.id(it.point(), it.arch()),
                            it.board(),
                            it.runs(),
                            it.baseline(),
                            it.shown(),
                            it.decided()))
                    .toList();
        }
    }

    record MeasurementRow(
            Measurement.Status status,
            @JsonUnwrapped Tally tally,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String board,

            @Nullable String reason,
            Measurement.@Nullable Injection injection,
            @Nullable String jitCache) {
        static MeasurementRow of(Measurement it) {
            return new MeasurementRow(it.status(), it.tally(), it.board(), it.reason(), it.injection(), it.cacheLine());
        }
    }

    /** Only the rows of an overview have {@code confirmations}. */
    record PointRow(
            String id,
            @JsonUnwrapped Axes axes,
            int count,
            @JsonUnwrapped MeasurementRow measurement,
            @Nullable List<CheckRow> confirmations) {
        static PointRow of(PointView point, SweepView sweep, boolean withChecks) {
            LaneView lane = point.lane();
            return new PointRow(
                    sweep.id(lane.series(), point.count(), lane.arch()),
                    Axes.of(lane.series(), lane.arch()),
                    point.count(),
                    MeasurementRow.of(point.measurement()),
                    withChecks
                            ? CheckRow.of(lane.checks().stream().filter(it -> it.count() == point.count()), sweep)
                            : null);
        }

        /** Made as they are written, since a sweep can have a million. */
        static Iterable<PointRow> page(SweepView sweep, long after, long limit, boolean withChecks) {
            return () -> sweep.lanes().stream()
                    .flatMap(lane -> IntStream.range(0, lane.measurements().size())
                            .mapToObj(index -> new PointView(lane, index)))
                    .skip(after)
                    .limit(limit)
                    .map(point -> of(point, sweep, withChecks))
                    .iterator();
        }
    }

    record SourceRow(
            @Nullable String ref,
            @Nullable String repo,
            @Nullable String commit,
            @Nullable String path) {
        static SourceRow of(Version version) {
            Checkout checkout = version.tree().source().checkout();
            HostPath path = version.tree().source().hostPath();
            return new SourceRow(
                    version.ref(),
                    checkout == null ? null : checkout.repo(),
                    checkout == null ? null : checkout.commit(),
                    path == null ? null : path.path());
        }
    }

    record ActorRow(String name, Role role, String file, String status) {}

    record Escalated(List<Escalation> tried, List<Escalation> notTried) {}

    /** How the sweep was set up, and what a reader must know beside its findings. */
    record Context(
            List<String> notes,
            boolean inert,
            boolean fastDispatchOnly,
            @Nullable Double rateRuledOut,
            List<SourceRow> sources,
            Trial.Dispatch dispatch,
            String hooks,
            List<ActorRow> actors,
            List<Coverage.Row> coverage,
            Escalated escalations,
            List<Board> boards,
            List<ControlRow> baselines) {
        static Context of(SweepView sweep, JobStatus job) {
            Census census = sweep.census();
            var notes = new Notes(sweep, census);
            SweepPlan plan = sweep.plan();
            return new Context(
                    notes.all(),
                    census.inert(),
                    notes.fastDispatchOnly().isPresent(),
                    "nothing-reproduced".equals(job.outcome())
                            ? Rate.ruledOutBy(plan.trial().runs())
                            : null,
                    plan.versions().stream().map(SourceRow::of).toList(),
                    plan.trial().dispatch(),
                    plan.versions().get(0).hooks().kind(),
                    sweep.actors().stream()
                            .map(it -> new ActorRow(it.name(), it.role(), it.file(), sweep.statusOf(it)))
                            .toList(),
                    plan.versions().stream().flatMap(Coverage::rows).toList(),
                    new Escalated(sweep.escalations(), sweep.escalationsLeft()),
                    sweep.boards(),
                    ControlRow.of(sweep.controls(ControlView.Kind.BASELINE)));
        }
    }
}
