package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.coordinator.bisect.level.Level;
import dev.ttfleet.coordinator.bisect.report.BisectReport;
import dev.ttfleet.coordinator.bisect.report.Explanation;
import dev.ttfleet.coordinator.bisect.report.Narrowing;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Conclusion.Standing;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import java.util.Optional;

/** Runs a bisect's search in the job's own repository. */
final class BisectPlanner extends ProbingPlanner<Level> {
    BisectPlanner(BisectPlan plan) {
        super(new Level(
                plan.range(),
                plan.rules(),
                commit -> new Tree(plan.tree().source().at(commit), plan.tree().build()),
                plan.trial(),
                plan.needs()));
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return search.answer()
                .map(answer -> new Conclusion(
                        answer.reason().outcome(),
                        answer.reason() == Answer.Reason.FIRST_BAD ? Standing.CLEAN : Standing.FINDING,
                        Explanation.of(search.findings(), answer)));
    }

    @Override
    public Progress progress() {
        return Narrowing.of(search.findings());
    }

    @Override
    public Report report() {
        return new BisectReport(search.findings());
    }
}
