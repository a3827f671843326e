package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.coordinator.sweep.confirm.FindingEvidence;
import dev.ttfleet.coordinator.sweep.confirm.SeriesFindings;
import dev.ttfleet.coordinator.sweep.model.Finding;
import java.util.List;

/** A finding's line in a job's progress. It changes only when its lane has settled, so that a watcher is not flooded. */
final class FindingLine {
    private final FindingEvidence finding;
    private final SeriesFindings seriesFindings;
    private final String arch;
    private Finding shown;
    private List<Object> shape = List.of();

    FindingLine(FindingEvidence finding, SeriesFindings seriesFindings, String arch) {
        this.finding = finding;
        this.seriesFindings = seriesFindings;
        this.arch = arch;
        this.shown = finding.view(arch);
    }

    String text(boolean withArch) {
        if (seriesFindings.settled() && !shape.equals(finding.shape())) {
            shown = finding.view(arch);
            shape = finding.shape();
        } else if (shown.explanation().plainPending() && !finding.awaitsPlain()) {
            shown = finding.view(arch);
        }
        return shown.line(withArch);
    }
}
