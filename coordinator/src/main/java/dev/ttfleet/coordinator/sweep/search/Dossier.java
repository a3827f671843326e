package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.report.Census;
import dev.ttfleet.coordinator.sweep.report.CheckView;
import dev.ttfleet.coordinator.sweep.report.FindingView;
import dev.ttfleet.coordinator.sweep.report.LaneView;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The candidates of one series, their checks, and the findings that came of them. */
final class Dossier {

    private final Lane lane;
    private final Control control;
    private final Map<Integer, Case> cases = new HashMap<>();
    private final Map<Symptom, Finding> findings = new EnumMap<>(Symptom.class);
    private final List<CheckView> checks = new ArrayList<>();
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

    boolean settled() {
        return lane.pending() == 0 && open == 0;
    }

    /** Whether a first measurement is confirmed although the lane still has counts to run. */
    boolean takesEarly(Tally point, Bench bench) {
        return findings.isEmpty() && !Suspicion.of(point, bench).isEmpty();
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

    /** Adds a check that has ended to the report. */
    CheckView file(Point point, Check check, String arch) {
        var filed = new CheckView(
                point.id(),
                point.count(),
                arch,
                check.bench().board(),
                check.tally(),
                check.baseline(),
                List.copyOf(check.shown()),
                check.conclusive(),
                check.evidence());
        checks.add(filed);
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
                    Census.of(lane.measurements()),
                    lane.dead(),
                    settled(),
                    found,
                    List.copyOf(checks));
        }
        return view;
    }
}
