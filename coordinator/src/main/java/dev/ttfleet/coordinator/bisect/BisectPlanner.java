package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.level.Level;
import dev.ttfleet.coordinator.bisect.report.BisectReport;
import dev.ttfleet.coordinator.bisect.report.Explanation;
import dev.ttfleet.coordinator.bisect.report.Narrowing;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Conclusion.Standing;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Runs a bisect's search in the job's own repository. */
final class BisectPlanner implements Planner {
    private final Level level;

    BisectPlanner(BisectPlan plan) {
        Tree tree = plan.tree();
        level = new Level(
                plan.range(),
                plan.rules(),
                commit -> new Tree(tree.source().at(commit), tree.build()),
                plan.trial(),
                plan.needs());
    }

    @Override
    public void observe(Observation observation) {
        level.observe(observation);
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        return level.wanted(situation).iterator();
    }

    @Override
    public boolean stillWants(String key) {
        return level.stillWants(key);
    }

    @Override
    public List<Tree> treesToKeep() {
        return level.treesToKeep();
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return level.answer()
                .map(answer -> new Conclusion(
                        answer.reason().outcome(),
                        answer.reason() == Answer.Reason.FIRST_BAD ? Standing.CLEAN : Standing.FINDING,
                        Explanation.of(level.findings(), answer)));
    }

    @Override
    public Progress progress() {
        return Narrowing.of(level.findings());
    }

    @Override
    public Report report() {
        return new BisectReport(level.findings());
    }
}
