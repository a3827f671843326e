package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.HostPath;
import dev.ttfleet.common.work.TensixCore;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Coverage;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.MeasuredPoint;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Notes;
import dev.ttfleet.coordinator.sweep.model.PointTotals;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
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
            @Nullable TensixCore core,
            @Nullable NamedDelay with,
            Delays delays) {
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
                    series.with(),
                    series.delays());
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
            @Nullable String evidence,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            PlainRow compiled,

            List<NamedDelay> curedBy,
            int curesTried,
            List<String> explanation) {
        static FindingRow of(Finding found, SweepSnapshot sweep) {
            return of(found, sweep, "");
        }

        /** {@code prefix} goes before its point's id. */
        static FindingRow of(Finding found, SweepSnapshot sweep, String prefix) {
            CheckResult best = found.best();
            return new FindingRow(
                    Axes.of(found.series(), found.arch()),
                    found.kind(),
                    found.counts(),
                    found.onlyOn(),
                    found.shownOn(),
                    found.cleanOn(),
                    found.edges(),
                    prefix + sweep.id(best.point(), found.arch()),
                    List.of(best.board()),
                    found.kind().rate(best.runs()),
                    found.kind().rate(best.baseline()),
                    best.evidence(),
                    found.compiled()
                            .map(it -> new PlainRow(
                                    it.count(),
                                    found.kind().in(it.runs()),
                                    it.runs().runs()))
                            .orElse(null),
                    found.explanation().cures(),
                    found.explanation().curesTried(),
                    FindingText.explanation(found, sweep));
        }
    }

    record PlainRow(int count, int failures, int runs) {}

    record ControlRow(
            String id,
            ControlResult.Kind kind,
            @Nullable String ref,
            String arch,
            String board,
            @JsonUnwrapped Tally tally,
            boolean sick,
            @Nullable String reason,
            Delays delays) {
        static List<ControlRow> of(List<ControlResult> controls) {
            return controls.stream()
                    .map(it -> new ControlRow(
                            it.id(),
                            it.kind(),
                            it.ref(),
                            it.arch(),
                            it.board(),
                            it.tally(),
                            it.sick(),
                            it.reason(),
                            it.delays()))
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
        static List<CheckRow> of(Stream<CheckResult> checks, SweepSnapshot sweep) {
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
        static PointRow of(MeasuredPoint point, SweepSnapshot sweep, boolean withChecks) {
            LaneSnapshot lane = point.lane();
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
        static Iterable<PointRow> page(SweepSnapshot sweep, long after, long limit, boolean withChecks) {
            return () -> sweep.lanes().stream()
                    .flatMap(lane -> IntStream.range(0, lane.measurements().size())
                            .mapToObj(index -> new MeasuredPoint(lane, index)))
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
        static SourceRow of(SourceVersion version) {
            Checkout checkout = version.tree().source().checkout();
            HostPath path = version.tree().source().hostPath();
            return new SourceRow(
                    version.ref(),
                    checkout == null ? null : checkout.repo(),
                    checkout == null ? null : checkout.commit(),
                    path == null ? null : path.path());
        }
    }

    record ActorRow(String name, ActorRole role, String file, String status) {}

    record Escalated(List<Escalation> tried, List<Escalation> notTried, List<Escalation> possible) {}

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
        static Context of(SweepSnapshot sweep, JobStatus job) {
            PointTotals totals = sweep.totals();
            var notes = new Notes(sweep, totals);
            SweepPlan plan = sweep.plan();
            return new Context(
                    notes.all(),
                    totals.inert(),
                    notes.fastDispatchOnly().isPresent(),
                    "nothing-reproduced".equals(job.outcome()) ? Rate.ruledOutBy(sweep.runsAPoint()) : null,
                    plan.versions().stream().map(SourceRow::of).toList(),
                    plan.trial().dispatch(),
                    plan.versions().get(0).hooks().kind(),
                    sweep.actors().stream()
                            .map(it -> new ActorRow(it.name(), it.role(), it.file(), sweep.statusOf(it)))
                            .toList(),
                    plan.versions().stream().flatMap(Coverage::rows).toList(),
                    new Escalated(
                            sweep.escalations(),
                            sweep.escalationsLeft(),
                            sweep.escalationsLeft().stream()
                                    .filter(plan::allows)
                                    .toList()),
                    sweep.boards(),
                    ControlRow.of(sweep.controls(ControlResult.Kind.BASELINE)));
        }
    }
}
