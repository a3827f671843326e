package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.Optional;

/** What the planners of the follow-ups about one point have in common. */
abstract class FocusPlanner implements Planner {
    final SweepPlan plan;
    final Focus focus;
    final SourceVersion version;
    final Samples samples = new Samples();
    private boolean hasNoBoard;

    FocusPlanner(SweepPlan plan, Focus focus) {
        this.plan = plan;
        this.focus = focus;
        this.version = plan.versions().get(0);
    }

    /** Present once all its runs are in. */
    abstract Optional<Conclusion> result();

    @Override
    public boolean stillWants(String key) {
        return true;
    }

    @Override
    public Optional<String> awaited() {
        return Optional.of("a " + focus.arch() + " board that can run its point")
                .filter(it -> hasNoBoard);
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        hasNoBoard = focus.usable(situation.boards()).isEmpty();
        return samples.buildFailure().or(this::result);
    }
}
