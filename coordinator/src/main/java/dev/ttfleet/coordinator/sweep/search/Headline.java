package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.report.FindingView;

/** A finding's line in a job's progress. It changes only when its lane has settled, so that a watcher is not flooded. */
final class Headline {
    private final Finding finding;
    private final Dossier dossier;
    private final String arch;
    private FindingView shown;
    private boolean current;

    Headline(Finding finding, Dossier dossier, String arch) {
        this.finding = finding;
        this.dossier = dossier;
        this.arch = arch;
        this.shown = finding.view(arch);
    }

    String text(boolean withArch) {
        boolean grown = shown.confirmations().size() != finding.confirmations().size()
                || shown.cleanOn().isEmpty() == finding.onlySomeBoards();
        if (dossier.settled() && (grown || !current)) {
            shown = finding.view(arch);
            current = true;
        }
        return shown.line(withArch);
    }
}
