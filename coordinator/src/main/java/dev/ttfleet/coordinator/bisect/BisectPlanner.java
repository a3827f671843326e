package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import dev.ttfleet.coordinator.bisect.report.BisectReport;
import dev.ttfleet.coordinator.bisect.report.DescentSummary;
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

/** Runs a bisect. One with no pins is a descent of one stage. */
final class BisectPlanner implements Planner {
    private final Descent descent;

    BisectPlanner(BisectPlan plan) {
        descent = new Descent(
                Objects.requireNonNullElse(plan.nesting(), Nesting.NONE),
                plan.range(),
                plan.rules(),
                plan.tree(),
                plan.trial(),
                plan.needs());
    }

    @Override
    public void observe(Observation observation) {
        descent.observe(observation);
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        return descent.wanted(situation).iterator();
    }

    @Override
    public boolean stillWants(String key) {
        return descent.stillWants(key);
    }

    @Override
    public List<Tree> treesToKeep() {
        return descent.treesToKeep();
    }

    @Override
    public List<Lookup> lookups() {
        return descent.lookups();
    }

    @Override
    public void learn(String key, String answer) {
        descent.learn(key, answer);
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return descent.ended() ? new DescentSummary(descent.snapshot()).conclusion() : Optional.empty();
    }

    @Override
    public Progress progress() {
        return new DescentSummary(descent.snapshot()).progress();
    }

    @Override
    public Report report() {
        return new BisectReport(descent.snapshot());
    }
}
