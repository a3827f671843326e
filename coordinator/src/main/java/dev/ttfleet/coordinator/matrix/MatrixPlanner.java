package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Runs a matrix to its end. */
final class MatrixPlanner implements Planner {
    private final List<Tree> trees;
    private final CellTallies tallies;
    private final RunOrder runOrder;
    private boolean lacksEvidence;

    MatrixPlanner(MatrixPlan plan) {
        this.trees = plan.treesWorthKeeping();
        this.tallies = new CellTallies(plan);
        this.runOrder = plan.compare() == null ? new Batches(plan, tallies) : new Pairings(plan, tallies);
    }

    @Override
    public void observe(Observation observation) {
        Result result = observation.result();
        lacksEvidence |= result.outcome() == Outcome.COMPLETED && result.reason() != null;
        runOrder.observe(observation);
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        return runOrder.wanted(situation);
    }

    @Override
    public boolean stillWants(String key) {
        return runOrder.stillWants(key);
    }

    @Override
    public List<Tree> treesToKeep() {
        return trees;
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return runOrder.done(situation) ? Optional.of(Summary.of(findings(), lacksEvidence)) : Optional.empty();
    }

    @Override
    public Progress progress() {
        return tallies.progress();
    }

    MatrixSnapshot findings() {
        return tallies.snapshot();
    }

    @Override
    public Report report() {
        MatrixSnapshot findings = findings();
        return (format, job, out) -> {
            switch (format) {
                case "md" -> out.write(new MatrixMarkdown(findings, job).text());
                case "csv" -> CsvReport.write(findings, out);
                case "junit" -> JunitReport.write(findings, job, out);
                default -> MatrixJson.write(findings, job, out);
            }
        };
    }
}
