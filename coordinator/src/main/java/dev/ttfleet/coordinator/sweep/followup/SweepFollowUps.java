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
import java.util.Optional;

/** Makes follow-ups, reproducers and diffs from what a sweep has stored. */
public final class SweepFollowUps implements FollowUps<SweepPlan> {
    @Override
    public FollowUp<SweepPlan> plan(String action, Value options, SweepPlan plan, Results results, Sources sources) {
        if (plan.suite() != null && action.equals("escalate")) {
            throw new BadInputException(
                    "a suite is not escalated; run it again to go on where it stopped, or sweep one of its tests");
        }
        return new FollowUpPlans(plan, sweepOf(plan, results, pointIn(options)), options, sources).plan(action);
    }

    @Override
    public Map<String, String> export(
            Value options, SweepPlan plan, Results results, Sources sources, Audience audience) {
        var stored = new StoredSweep(plan, results, pointIn(options));
        Simulation simulation = Simulation.of(stored.boards());
        Focus focus = plan.focus();
        if (focus == null) {
            ChosenPoint point = ChosenPoint.in(stored, options.only("point"));
            return Reproducer.of(stored.plan(), point.plainSeries(), point.plainCount(), point.arch(), simulation)
                    .files(sources, audience, point.symptom().orElse(null));
        }
        options.only();
        return stored.smallest()
                .map(it -> new Reducer(plan, focus).reproducer(it.count(), it.parameters(), it.patches(), simulation))
                .orElseGet(() -> Reproducer.of(plan, focus.series(), focus.count(), focus.arch(), simulation))
                .files(sources, audience, focus.symptom());
    }

    @Override
    public String diff(String point, SweepPlan plan, Results results, Sources sources) {
        requireSweep(plan);
        // A single test's diff needs no report, which may have a million points.
        StoredSweep test = plan.suite() == null ? null : new StoredSweep(plan, results, Optional.of(point));
        SweepPlan sweep =
                test == null ? SiteSearch.resolve(plan, results.answers().apply("")) : test.plan();
        PointId id = ChosenPoint.parse(sweep, test == null ? point : test.withinTest(point));
        return Reproducer.of(
                        sweep,
                        ChosenPoint.seriesOf(sweep, id, sweep.counts()).as(Delays.COMPILED),
                        id.count(),
                        "",
                        Simulation.NONE)
                .patch(sources);
    }

    private static Optional<String> pointIn(Value options) {
        return options.optional("point").map(Value::text);
    }

    private static StoredSweep sweepOf(SweepPlan plan, Results results, Optional<String> point) {
        requireSweep(plan);
        return new StoredSweep(plan, results, point);
    }

    private static void requireSweep(SweepPlan plan) {
        if (plan.focus() != null) {
            throw new BadInputException("this job follows up a sweep itself; name that sweep, its parent");
        }
    }
}
