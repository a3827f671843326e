package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.coordinator.sweep.confirm.FindingEvidence;
import dev.ttfleet.coordinator.sweep.confirm.SeriesFindings;
import dev.ttfleet.coordinator.sweep.model.Finding;

/** A finding's line in a job's progress. It changes only when its lane has settled, so that a watcher is not flooded. */
final class FindingLine {
    private final FindingEvidence finding;
    private final SeriesFindings seriesFindings;
    private final String arch;
    private Finding shown;
    private boolean current;

    FindingLine(FindingEvidence finding, SeriesFindings seriesFindings, String arch) {
        this.finding = finding;
        this.seriesFindings = seriesFindings;
        this.arch = arch;
        this.shown = finding.view(arch);
    }

    String text(boolean withArch) {
        boolean grown = shown.confirmations().size() != finding.confirmations().size()
                || shown.cleanOn().isEmpty() == finding.onlySomeBoards();
        if (seriesFindings.settled() && (grown || !current)) {
            shown = finding.view(arch);
            current = true;
        }
        return shown.line(withArch);
    }
}
