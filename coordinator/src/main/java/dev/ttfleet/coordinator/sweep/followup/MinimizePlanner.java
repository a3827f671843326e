package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** With one point's delay pinned, finds the smallest case that still fails in the same way at the same rate. */
public final class MinimizePlanner extends FocusPlanner {
    private final Reducer reducer;
    private final Shrinking shrinking;
    private int units;

    public MinimizePlanner(SweepPlan plan, Focus focus) {
        super(plan, focus);
        this.reducer = new Reducer(plan, focus);
        this.shrinking = new Shrinking(focus, reducer, samples);
    }

    @Override
    public void observe(Observation observation) {
        units++;
        // A key ends in LEVELS-COUNT/NUMBER.
        String[] variant =
                observation.key().replaceFirst(".*/([^/]*)/\\d+$", "$1").split("-", -1);
        samples.observe(observation, variant[0], variant[1].equals("0"));
        shrinking.advance();
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        // Another board's right output may have other bits.
        List<String> boards = focus.usable(situation.boards()).stream()
                .limit(focus.symptom() == Symptom.DRIFT ? 1 : Long.MAX_VALUE)
                .toList();
        return shrinking.needs().stream()
                .filter(it -> !boards.isEmpty())
                .map(need -> new Unit(
                        samples.nextKey(need.name()),
                        version.tree(),
                        reducer.edits(need.variant()).orElseThrow(),
                        reducer.trial(need.variant()).withRuns(need.runs()),
                        plan.needs().among(boards)))
                .iterator();
    }

    @Override
    Optional<Conclusion> result() {
        return shrinking.needs().isEmpty() ? Optional.of(report().conclusion()) : Optional.empty();
    }

    @Override
    public Progress progress() {
        List<String> kept = shrinking.standing().kept().stream()
                .map(it -> "kept " + it.change() + " at count " + it.count() + " ("
                        + it.rate().fraction() + " runs)")
                .toList();
        return new Progress(units, units + shrinking.needs().size(), "tries", "round " + shrinking.round(), kept);
    }

    @Override
    public MinimizeReport report() {
        return new MinimizeReport(focus, version, plan.trial(), samples.boards(), shrinking.standing());
    }
}
