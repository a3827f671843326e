package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.sweep.discover.SiteSearch;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.PointId;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.Map;

/** Makes follow-ups, reproducers and diffs from what a sweep has stored. */
public final class SweepFollowUps implements FollowUps<SweepPlan> {
    @Override
    public FollowUp<SweepPlan> plan(String action, Value options, SweepPlan plan, Results results, Sources sources) {
        return new FollowUpPlans(plan, new StoredSweep(resolved(plan, results), results), options, sources)
                .plan(action);
    }

    @Override
    public Map<String, String> export(
            Value options, SweepPlan plan, Results results, Sources sources, Audience audience) {
        var stored = new StoredSweep(SiteSearch.resolve(plan, results.answers()), results);
        Simulation simulation = Simulation.of(stored.boards());
        Focus focus = plan.focus();
        if (focus == null) {
            ChosenPoint point = ChosenPoint.in(stored, options.only("point"));
            return Reproducer.of(stored.plan(), point.plainSeries(), point.plainCount(), point.arch(), simulation)
                    .files(sources, audience);
        }
        options.only();
        return stored.smallest()
                .map(it -> new Reducer(plan, focus).reproducer(it.count(), it.parameters(), it.patches(), simulation))
                .orElseGet(() -> Reproducer.of(plan, focus.series(), focus.count(), focus.arch(), simulation))
                .files(sources, audience);
    }

    @Override
    public String diff(String point, SweepPlan plan, Results results, Sources sources) {
        SweepPlan sweep = resolved(plan, results);
        PointId id = ChosenPoint.parse(sweep, point);
        return Reproducer.of(
                        sweep,
                        ChosenPoint.seriesOf(sweep, id, sweep.counts()).as(Delays.COMPILED),
                        id.count(),
                        "",
                        Simulation.NONE)
                .patch(sources);
    }

    private static SweepPlan resolved(SweepPlan plan, Results results) {
        if (plan.focus() != null) {
            throw new BadInputException("this job follows up a sweep itself; name that sweep, its parent");
        }
        return SiteSearch.resolve(plan, results.answers());
    }
}
