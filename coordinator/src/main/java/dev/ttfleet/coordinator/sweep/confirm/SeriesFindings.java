package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.explore.Lane;
import dev.ttfleet.coordinator.sweep.explore.Point;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The candidates of one series, their checks, and the findings that came of them. */
public final class SeriesFindings {

    private final Lane lane;
    private final Control control;
    private final Map<Integer, Candidate> candidates = new HashMap<>();
    private final Map<Symptom, FindingEvidence> findings = new EnumMap<>(Symptom.class);
    private final List<CheckResult> checks = new ArrayList<>();
    private final Windows windows;
    private int open;
    private boolean screened;

    public SeriesFindings(Lane lane, Control control) {
        this.lane = lane;
        this.control = control;
        this.windows = new Windows(lane);
    }

    public Lane lane() {
        return lane;
    }

    Windows windows() {
        return windows;
    }

    public Control control() {
        return control;
    }

    public Map<Symptom, FindingEvidence> findings() {
        return findings;
    }

    @Nullable
    Candidate candidateAt(int index) {
        return candidates.get(index);
    }

    /** The points whose candidates have closed, ascending. */
    List<Point> closed() {
        return candidates.values().stream()
                .filter(it -> it.state() == Candidate.State.CONFIRMED || it.state() == Candidate.State.DROPPED)
                .map(Candidate::point)
                .sorted(Comparator.comparingInt(Point::index))
                .toList();
    }

    public boolean settled() {
        return lane.pending() == 0 && open == 0;
    }

    /** Whether a first measurement is confirmed although the lane still has counts to run. */
    boolean takesEarly(Tally point, BoardBaseline boardBaseline) {
        return findings.isEmpty() && !Suspicion.of(point, boardBaseline).isEmpty();
    }

    /** Whether the lane's points have been screened, which happens once all of them have run. */
    public boolean screened() {
        return screened;
    }

    void markScreened() {
        screened = true;
    }

    Candidate open(Point point, BoardBaseline home) {
        var opened = new Candidate(point, home);
        candidates.put(point.index(), opened);
        open++;

        return opened;
    }

    /** Forgets a candidate that never ran, so that the point can come under suspicion again. */
    void dismiss(Candidate dismissed) {
        candidates.remove(dismissed.point().index());
        close(dismissed, null);
    }

    void close(Candidate closed, @Nullable Check decisive) {
        closed.close(decisive);
        open--;
    }

    /** Adds a check that has ended to the report. */
    CheckResult file(Point point, Check check, String arch) {
        CheckResult filed = check.result(point.id(), point.count(), arch);
        checks.add(filed);

        return filed;
    }

    public LaneSnapshot view(String arch) {
        List<Finding> found =
                findings.values().stream().map(it -> it.view(arch)).toList();
        return new LaneSnapshot(
                lane.series(), arch, lane.measurements(), lane.dead(), settled(), found, List.copyOf(checks));
    }
}
