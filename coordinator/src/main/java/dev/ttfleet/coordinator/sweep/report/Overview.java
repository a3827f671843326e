package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.api.JobStatus;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** All that a page draws of a sweep, in a size that does not grow with it. */
final class Overview {
    private static final int MOST_FINDINGS = 200;
    private static final int MOST_CONFIRMED_COUNTS = 20_000;
    private static final int MOST_CONTROLS = 200;
    private static final int MOST_CONFIRMATIONS = 2_000;

    private final SweepView sweep;

    Overview(SweepView sweep) {
        this.sweep = sweep;
    }

    void write(JobStatus job, Writer out) throws IOException {
        List<FindingView> all = sweep.findings();
        List<FindingView> findings = firstOf(all);
        List<ControlView> controls = sweep.otherControls();
        var map = new HeatMap(sweep, findings);
        try (var parts = new JsonParts(sweep, out)) {
            parts.head(job);
            parts.list("findings", findings, parts::finding);
            parts.context(job);
            parts.list("baselines", sweep.controls(ControlView.Kind.BASELINE), parts::control);
            parts.list(
                    "controls",
                    controls.stream()
                            .sorted(Comparator.comparing(it -> it.tally().failures() == 0))
                            .limit(MOST_CONTROLS)
                            .toList(),
                    parts::control);
            parts.list("confirmations", confirmations(), parts::confirmation);
            Census census = sweep.census();
            parts.json()
                    .writePOJOField(
                            "totals",
                            new Totals(
                                    census.all(),
                                    sweep.lanes().size(),
                                    all.size(),
                                    controls.size(),
                                    sweep.lanes().stream()
                                            .mapToLong(it -> it.checks().size())
                                            .sum(),
                                    census.byLook()));
            map.write(parts);
            parts.finish();
        }
    }

    /** The whole sweep's, whatever the lists leave out. */
    private record Totals(
            long points, int rows, int findings, int controls, long confirmations, Map<String, Long> looks) {}

    private static List<FindingView> firstOf(List<FindingView> findings) {
        int taken = 0;
        for (int counts = 0;
                taken < Math.min(findings.size(), MOST_FINDINGS) && counts < MOST_CONFIRMED_COUNTS;
                taken++) {
            counts += findings.get(taken).confirmations().size();
        }
        return findings.subList(0, taken);
    }

    private List<CheckView> confirmations() {
        return sweep.lanes().stream()
                .filter(it -> !it.checks().isEmpty())
                .sorted(Comparator.comparing(it -> it.findings().isEmpty()))
                .flatMap(it -> it.checks().stream())
                .limit(MOST_CONFIRMATIONS)
                .toList();
    }
}
