package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.Page;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.report.JsonRows.CheckRow;
import dev.ttfleet.coordinator.sweep.report.JsonRows.ControlRow;
import dev.ttfleet.coordinator.sweep.report.JsonRows.FindingRow;
import dev.ttfleet.coordinator.sweep.report.JsonRows.PointRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The report for programs, whole or with a page of its points. */
record SweepJson(
        @JsonUnwrapped ReportHeader header,
        List<FindingRow> findings,
        @JsonUnwrapped JsonRows.Context context,
        List<ControlRow> controls,
        List<CheckRow> confirmations,
        Iterable<PointRow> points,
        @Nullable Page page) {
    static SweepJson of(SweepSnapshot sweep, JobStatus job, long after, long limit, @Nullable Page page) {
        return new SweepJson(
                ReportHeader.of(job, sweep.simulation()),
                sweep.findings().stream().map(it -> FindingRow.of(it, sweep)).toList(),
                JsonRows.Context.of(sweep, job),
                ControlRow.of(sweep.otherControls()),
                CheckRow.of(sweep.lanes().stream().flatMap(it -> it.checks().stream()), sweep),
                PointRow.page(sweep, after, limit, false),
                page);
    }

    /** Some points alone, each with its confirmations. */
    record Rows(Iterable<PointRow> points, Page page) {
        static Rows of(SweepSnapshot sweep, long after, long limit) {
            return new Rows(PointRow.page(sweep, after, limit, true), Page.of(sweep.points(), after, limit));
        }
    }
}
