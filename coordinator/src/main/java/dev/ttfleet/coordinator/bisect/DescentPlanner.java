package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import dev.ttfleet.coordinator.bisect.report.TrailReport;
import dev.ttfleet.coordinator.bisect.report.TrailSummary;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import java.util.List;
import java.util.Optional;

/** Runs a bisect that has pins or a revert. */
final class DescentPlanner extends ProbingPlanner<Descent> {
    DescentPlanner(BisectPlan plan, Nesting nesting) {
        super(new Descent(nesting, plan.range(), plan.rules(), plan.tree(), plan.trial(), plan.needs()));
    }

    @Override
    public List<Lookup> lookups() {
        return search.lookups();
    }

    @Override
    public void learn(String key, String answer) {
        search.learn(key, answer);
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return search.ended() ? new TrailSummary(search.trail()).conclusion() : Optional.empty();
    }

    @Override
    public Progress progress() {
        return new TrailSummary(search.trail()).progress();
    }

    @Override
    public Report report() {
        return new TrailReport(search.trail());
    }
}
