package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.Instrumentation;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import java.util.ArrayList;
import java.util.List;

/** Says in sentences whether plain NOPs show a finding, and what its race is between. */
final class FindingText {
    private FindingText() {}

    static List<String> explanation(Finding finding, SweepSnapshot sweep) {
        var lines = new ArrayList<String>();
        if (finding.series().live()) {
            lines.add(
                    finding.compiled()
                            .map(it -> "It was found with live delays. With " + it.count()
                                    + " plain NOPs in the source it shows in "
                                    + finding.kind().rate(it.runs()).fraction() + " runs, against "
                                    + finding.kind().rate(it.baseline()).fraction() + " with none.")
                            .orElse(
                                    finding.explanation().plainPending()
                                            ? "It was found with live delays, and is yet to be tried with plain NOPs in the source."
                                            : "It shows only with live delays: plain NOPs in the source did not show it at its count or nearby, so a replay or a reproducer may pass."));
        }
        Instrumentation hooks = sweep.plan().versionOf(finding.series()).hooks();
        List<NamedDelay> cures = finding.explanation().cures();
        String tried = Nouns.count(finding.explanation().curesTried(), "other site") + " tried";
        if (!cures.isEmpty()) {
            NamedDelay late = finding.series().delay();
            NamedDelay other = cures.get(0);
            lines.add(
                    late.actor().equals(other.actor())
                            ? late.actor() + " is late at " + place(hooks, late) + ", and a second delay of its own at "
                                    + place(hooks, other) + " cures that. Suspect a latency hazard within that thread."
                            : late.actor() + " is late at " + place(hooks, late) + ", and " + other.actor()
                                    + " does not wait for it at " + place(hooks, other) + ".");
            lines.add("A second delay of " + other.count() + " cures it at " + cures.size() + " of " + tried + ": "
                    + Nouns.some(cures.stream()
                            .map(it -> it.actor() + " at " + it.position())
                            .toList()) + ".");
        } else if (finding.explanation().curesTried() > 0) {
            lines.add("A second delay cures it at none of " + tried + ".");
        }
        return lines;
    }

    private static String place(Instrumentation hooks, NamedDelay delay) {
        Site site = hooks.siteOf(delay).orElseThrow();
        return site.file() + ":" + site.line() + " (" + delay.position() + ")";
    }
}
