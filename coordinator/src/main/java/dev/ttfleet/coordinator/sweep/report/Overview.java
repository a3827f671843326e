package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.report.JsonRows.CheckRow;
import dev.ttfleet.coordinator.sweep.report.JsonRows.ControlRow;
import dev.ttfleet.coordinator.sweep.report.JsonRows.FindingRow;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that a page draws of a sweep, in a size that does not grow with it. */
record Overview(
        @JsonUnwrapped ReportHeader header,
        List<FindingRow> findings,
        @JsonUnwrapped JsonRows.Context context,
        List<ControlRow> controls,
        List<CheckRow> confirmations,
        Totals totals,
        HeatMap.Cells heatMap) {
    private static final int MOST_FINDINGS = 200;
    private static final int MOST_CONFIRMED_COUNTS = 20_000;
    private static final int MOST_CONTROLS = 200;
    private static final int MOST_CONFIRMATIONS = 2_000;

    static Overview of(SweepSnapshot sweep, JobStatus job) {
        List<Finding> all = sweep.findings();
        List<Finding> findings = firstOf(all);
        List<ControlResult> controls = sweep.otherControls();
        Stream<CheckResult> checks = sweep.lanes().stream()
                .sorted(Comparator.comparing(it -> it.findings().isEmpty()))
                .flatMap(it -> it.checks().stream());
        return new Overview(
                ReportHeader.of(job, sweep.simulation()),
                findings.stream().map(it -> FindingRow.of(it, sweep)).toList(),
                JsonRows.Context.of(sweep, job),
                ControlRow.of(controls.stream()
                        .sorted(Comparator.comparing(it -> it.tally().failures() == 0))
                        .limit(MOST_CONTROLS)
                        .toList()),
                CheckRow.of(checks.limit(MOST_CONFIRMATIONS), sweep),
                new Totals(
                        sweep.points(),
                        sweep.lanes().size(),
                        all.size(),
                        controls.size(),
                        sweep.lanes().stream()
                                .mapToLong(it -> it.checks().size())
                                .sum(),
                        sweep.totals().byStatus()),
                new HeatMap(sweep, findings).cells());
    }

    /** The whole sweep's, whatever the lists leave out. */
    record Totals(long points, int rows, int findings, int controls, long confirmations, Map<String, Long> looks) {}

    private static List<Finding> firstOf(List<Finding> findings) {
        int taken = 0;
        for (int counts = 0;
                taken < Math.min(findings.size(), MOST_FINDINGS) && counts < MOST_CONFIRMED_COUNTS;
                taken++) {
            counts += findings.get(taken).counts().size();
        }
        return findings.subList(0, taken);
    }
}
