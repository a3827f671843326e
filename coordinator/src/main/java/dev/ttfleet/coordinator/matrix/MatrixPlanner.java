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
    private final Ledger ledger;
    private final Rota rota;
    private boolean lacksEvidence;

    MatrixPlanner(MatrixPlan plan) {
        this.trees = plan.treesWorthKeeping();
        this.ledger = new Ledger(plan);
        this.rota = plan.compare() == null ? new Batches(plan, ledger) : new Pairings(plan, ledger);
    }

    @Override
    public void observe(Observation observation) {
        Result result = observation.result();
        lacksEvidence |= result.outcome() == Outcome.COMPLETED && result.reason() != null;
        rota.observe(observation);
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        return rota.wanted(situation);
    }

    @Override
    public boolean stillWants(String key) {
        return rota.stillWants(key);
    }

    @Override
    public List<Tree> treesToKeep() {
        return trees;
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return rota.done(situation) ? Optional.of(Summary.of(findings(), lacksEvidence)) : Optional.empty();
    }

    @Override
    public Progress progress() {
        return ledger.progress();
    }

    Findings findings() {
        return ledger.snapshot();
    }

    @Override
    public Report report() {
        Findings findings = findings();
        return (format, job, out) -> {
            switch (format) {
                case "md" -> out.write(new MarkdownReport(findings, job).text());
                case "csv" -> CsvReport.write(findings, out);
                case "junit" -> JunitReport.write(findings, job, out);
                default -> JsonReport.write(findings, job, out);
            }
        };
    }
}
