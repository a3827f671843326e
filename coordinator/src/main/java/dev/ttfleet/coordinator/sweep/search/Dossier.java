package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.report.CheckView;
import dev.ttfleet.coordinator.sweep.report.FindingView;
import dev.ttfleet.coordinator.sweep.report.LaneView;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything about one lane beyond its first measurements: its cases, their checks and its findings. */
final class Dossier {
    private static final int EARLY_PLAIN_HITS = 2;

    private final Lane lane;
    private final Control control;
    private final Map<Integer, Case> cases = new HashMap<>();
    private final Map<Symptom, Finding> findings = new EnumMap<>(Symptom.class);
    private final Map<Check, CheckView> checks = new LinkedHashMap<>(2);
    private int open;
    private boolean screened;
    private @Nullable LaneView view;

    Dossier(Lane lane, Control control) {
        this.lane = lane;
        this.control = control;
    }

    Lane lane() {
        return lane;
    }

    Control control() {
        return control;
    }

    Map<Symptom, Finding> findings() {
        return findings;
    }

    @Nullable
    Case caseAt(int index) {
        return cases.get(index);
    }

    int openCases() {
        return open;
    }

    boolean settled() {
        return lane.pending() == 0 && open == 0;
    }

    /** Whether a first measurement is confirmed although the lane still has counts to run. */
    boolean takesEarly(Tally point, Bench bench) {
        return findings.isEmpty()
                && switch (control.rules()) {
                    case PATIENT -> false;
                    case HURRIED ->
                        open == 0 && cases.size() < EARLY_PLAIN_HITS && Suspicion.plain(point, bench.tally());
                    case EAGER, JOINT -> !Suspicion.of(point, bench).isEmpty();
                };
    }

    /** Whether the lane's points have been screened, which happens once all of them have run. */
    boolean screened() {
        return screened;
    }

    void markScreened() {
        screened = true;
    }

    Case open(Point point, Bench home) {
        var opened = new Case(point, home);
        cases.put(point.index(), opened);
        open++;
        changed();
        return opened;
    }

    /** Forgets a case that never ran, so that the point can come under suspicion again. */
    void dismiss(Case dismissed) {
        cases.remove(dismissed.point().index());
        close(dismissed, null);
    }

    void close(Case closed, @Nullable Check decisive) {
        closed.close(decisive);
        open--;
        changed();
    }

    /** Puts a check in the report, in place of what was there of it. */
    CheckView file(Point point, Check check, String arch, boolean decided) {
        var filed = new CheckView(
                point.id(),
                point.count(),
                arch,
                check.bench().board(),
                List.of(check.bench().board()),
                check.tally(),
                check.baseline(),
                List.copyOf(check.shown()),
                decided,
                check.evidence());
        checks.put(check, filed);
        changed();
        return filed;
    }

    void changed() {
        view = null;
    }

    LaneView view(String arch) {
        if (view == null) {
            List<FindingView> found =
                    findings.values().stream().map(it -> it.view(arch)).toList();
            view = new LaneView(
                    lane.series(),
                    arch,
                    lane.measurements(),
                    lane.dead(),
                    settled(),
                    found,
                    List.copyOf(checks.values()));
        }
        return view;
    }
}
