package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.descents.Availability;
import dev.ttfleet.coordinator.bisect.descents.DescentKey;
import dev.ttfleet.coordinator.bisect.descents.Descents;
import dev.ttfleet.coordinator.bisect.descents.StepDescents;
import dev.ttfleet.coordinator.bisect.descents.TestDescents;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import dev.ttfleet.coordinator.bisect.report.BisectReport;
import dev.ttfleet.coordinator.bisect.report.BisectSummary;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Runs a bisect: asks which commits are prebuilt, and then leaves the rest to its {@link Descents}. */
final class BisectPlanner implements Planner {
    private final BisectPlan plan;
    private final Availability availability;
    private Descents descents;

    BisectPlanner(BisectPlan plan) {
        this.plan = plan;
        Checkout badEnd = Optional.ofNullable(plan.nesting())
                .map(Nesting::overlay)
                .map(Nesting.Overlay::badEnd)
                .orElse(plan.range().bad());
        availability = new Availability(
                plan.available(), plan.range(), badEnd, plan.tree().build(), plan.needs());
        descents = begin(plan, plan.range());
    }

    private static Descents begin(BisectPlan plan, Range range) {
        Function<Rules, Descent> start = rules -> new Descent(
                Objects.requireNonNullElse(plan.nesting(), Nesting.NONE),
                range,
                rules,
                plan.tree(),
                plan.trial(),
                plan.needs());
        return plan.eachTest()
                ? new TestDescents(plan.tests(), plan.rules(), start)
                : new StepDescents(start.apply(plan.rules()));
    }

    @Override
    public void observe(Observation observation) {
        if (availability.awaits(observation.key())) {
            availability.observe(observation);
            descents = begin(plan, plan.range().withPrebuilt(availability.prebuilt()));
        } else {
            descents.observe(DescentKey.parse(observation.key()), observation);
        }
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        List<Unit> questions = availability.wanted();
        return (questions.isEmpty() ? descents.wanted(situation) : questions).iterator();
    }

    @Override
    public boolean stillWants(String key) {
        return availability.awaits(key) || descents.stillWants(DescentKey.parse(key));
    }

    @Override
    public List<Tree> treesToKeep() {
        return descents.treesToKeep();
    }

    @Override
    public List<Lookup> lookups() {
        return descents.lookups();
    }

    @Override
    public void learn(String key, String answer) {
        descents.learn(DescentKey.parse(key), answer);
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return descents.ended() ? Optional.of(summary().conclusion()) : Optional.empty();
    }

    @Override
    public Progress progress() {
        return summary().progress();
    }

    @Override
    public Report report() {
        return new BisectReport(summary());
    }

    private BisectSummary summary() {
        return new BisectSummary(
                descents.snapshot(), availability.warning().stream().toList());
    }
}
