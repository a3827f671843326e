package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.Notes;
import dev.ttfleet.coordinator.sweep.model.PointTotals;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A sweep's outcome, and the few sentences that say it. */
public final class SweepSummary {
    private static final int FINDINGS_NAMED = 3;

    private final SweepSnapshot sweep;
    private final PointTotals totals;
    private final Notes notes;

    public SweepSummary(SweepSnapshot sweep) {
        this.sweep = sweep;
        this.totals = sweep.totals();
        this.notes = new Notes(sweep, totals);
    }

    public Conclusion conclusion() {
        List<Finding> findings = sweep.findings();
        Optional<String> fix = new FixComparison(sweep, notes).sentence();
        if (!findings.isEmpty()) {
            return new Conclusion("reproduced", Conclusion.Standing.FINDING, join(reproduced(findings), fix));
        }
        if (totals.done() == 0 && sweep.outOfBudget()) {
            return Conclusion.incomplete("The budget ran out before the first point.");
        }
        if (totals.done() == 0 || totals.inert() || broken()) {
            return new Conclusion("invalid", Conclusion.Standing.INVALID, invalid());
        }
        Optional<String> fastOnly = notes.fastDispatchOnly();
        return new Conclusion(
                "nothing-reproduced",
                fastOnly.isPresent() ? Conclusion.Standing.FINDING : Conclusion.Standing.CLEAN,
                join(join(nothing(), fix), fastOnly));
    }

    private static String join(String first, Optional<String> second) {
        return first + second.map(it -> " " + it).orElse("");
    }

    private String reproduced(List<Finding> findings) {
        String named = findings.stream()
                .limit(FINDINGS_NAMED)
                .map(it -> it.series().title() + " (" + Json.word(it.kind()) + ")")
                .collect(Collectors.joining(", "));
        boolean cures = findings.stream().allMatch(it -> it.kind() == Symptom.MASKING);
        return (cures ? "A delay cures the failure: " : "Reproduced: ")
                + named
                + (findings.size() > FINDINGS_NAMED ? " and " + (findings.size() - FINDINGS_NAMED) + " more." : ".")
                + (sweep.stopped()
                        ? " The sweep stopped at its first finding."
                        : sweep.outOfBudget() ? " The budget ran out." : "");
    }

    /** A missing module or fixture fails every run alike, which must not pass for a clean sweep. */
    private boolean broken() {
        return totals.onlyErrors()
                && sweep.controls().stream()
                        .allMatch(it -> it.tally().errors() == it.tally().runs());
    }

    private String invalid() {
        if (broken()) {
            return "Nothing valid ran: every run ended in an error, with no delay too. The logs say why; if it is the test's own check, name its text in test.patterns.";
        }
        if (totals.inert()) {
            return "The sweep was inert: no count changed the compiled kernels. Check that the hooks use the defines, and that the test runs these files.";
        }
        if (totals.dead() == totals.all()) {
            return "Nothing valid ran: every site is dead. The test does not run these kernels, or not these paths of them.";
        }
        return "Nothing valid ran: " + totals.firstTrouble().orElse("no point could be measured");
    }

    private String nothing() {
        boolean failing = sweep.controls().stream()
                .anyMatch(it ->
                        it.kind() == ControlResult.Kind.BASELINE && it.tally().failures() > 0);
        long untested = totals.untested();
        return "Nothing reproduced: no delay changed the failure rate in " + Nouns.count(totals.done(), "point")
                + " of " + Nouns.count(sweep.runsAPoint(), "run") + "."
                + (sweep.outOfBudget() ? " The budget ran out." : "")
                + (untested > 0
                        ? " " + untested + " more " + (untested == 1 ? "was" : "were") + " skipped or invalid."
                        : "")
                + (sweep.gaps().isEmpty() ? "" : " Parts of the kernels were not swept; the report's notes name them.")
                + (failing ? " The test also fails with no delay; the report gives the rates." : "")
                + notes.doubts(sweep.lanes()).map(it -> " But " + it + ".").orElse("");
    }
}
