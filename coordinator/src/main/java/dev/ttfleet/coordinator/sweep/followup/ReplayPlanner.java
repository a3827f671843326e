package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Runs one point again on one board, beside that board's baseline. If the board drops out, it starts on another. */
public final class ReplayPlanner extends FocusPlanner {
    private static final int LEAST_BASELINE_RUNS = 30;

    public ReplayPlanner(SweepPlan plan, Focus focus) {
        super(plan, focus);
    }

    @Override
    public void observe(Observation observation) {
        Board board = observation.board();
        samples.observe(
                observation, board == null ? "" : board.id(), observation.key().startsWith(baseline("")));
    }

    private String point(String board) {
        return focus.id() + "/" + board;
    }

    private static String baseline(String board) {
        return "baseline/" + board;
    }

    private int pointRunsDue(String board) {
        return samples.get(point(board)).runsDue(focus.runs());
    }

    private int baselineRunsDue(String board) {
        return samples.get(point(board)).trouble() != null
                ? 0
                : samples.get(baseline(board)).runsDue(Math.max(LEAST_BASELINE_RUNS, focus.runs()));
    }

    /** The board that has come furthest, and is done if any is. */
    private Optional<String> furthest() {
        return samples.names().stream()
                .map(it -> it.substring(it.indexOf('/') + 1))
                .min(Comparator.comparingInt((String board) -> pointRunsDue(board) + baselineRunsDue(board))
                        .thenComparing(Comparator.naturalOrder()));
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        List<String> usable = focus.usable(situation.boards());
        var units = new ArrayList<Unit>();
        furthest()
                .filter(usable::contains)
                .or(() -> usable.stream().findFirst())
                .ifPresent(board -> {
                    // Drift shows only against a baseline that came first.
                    add(units, baseline(board), baselineRunsDue(board), 0, board);
                    if (focus.symptom() != Symptom.DRIFT || baselineRunsDue(board) == 0) {
                        add(units, point(board), pointRunsDue(board), focus.count(), board);
                    }
                });
        return units.iterator();
    }

    private void add(List<Unit> units, String name, int runs, int count, String board) {
        if (runs > 0) {
            List<NamedDelay> delays =
                    count == 0 ? focus.series().control() : focus.series().delaysAt(count);
            units.add(new Unit(
                    samples.nextKey(name),
                    version.tree(),
                    Injection.edits(version.hooks(), delays),
                    plan.trial().withRuns(runs),
                    plan.needs().on(board)));
        }
    }

    @Override
    Optional<Conclusion> result() {
        return furthest()
                .filter(it -> pointRunsDue(it) + baselineRunsDue(it) == 0)
                .map(it -> report().conclusion());
    }

    @Override
    public Progress progress() {
        int total = focus.runs() + Math.max(LEAST_BASELINE_RUNS, focus.runs());
        int due = furthest().map(it -> pointRunsDue(it) + baselineRunsDue(it)).orElse(total);
        String where = focus.onlyThose() ? String.join(" or ", focus.boards()) : "a " + focus.arch() + " board";
        return new Progress(
                total - due,
                total,
                "runs",
                "replaying " + focus.id() + " on " + furthest().orElse(where),
                List.of());
    }

    @Override
    public ReplayReport report() {
        String board = furthest().orElse("");
        return new ReplayReport(
                focus,
                version,
                plan.trial(),
                samples.boards(),
                board,
                samples.get(point(board)),
                samples.get(baseline(board)));
    }
}
