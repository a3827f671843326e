package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.JunitWriter;
import dev.ttfleet.coordinator.job.JunitWriter.Case;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** A matrix's report for a CI system: a case for each cell, each of its tests, and each comparison. */
final class JunitReport {
    private JunitReport() {}

    static void write(MatrixSnapshot findings, JobStatus job, Writer out) throws IOException {
        List<Case> cases = new ArrayList<>();
        for (Cell cell : findings.cells()) {
            String label = MatrixPlan.label(findings.plan().params(cell.index()));
            cases.add(ofCell(findings, cell, job.name(), label));
            cell.tests()
                    .forEach((test, score) -> cases.add(new Case(
                            label,
                            test,
                            Duration.ZERO,
                            score.failures() > 0 ? "failure" : score.passes() == 0 ? "skipped" : "",
                            failures(score),
                            "")));
        }
        for (Comparison it : findings.comparisons()) {
            Ratio ratio = it.ratio();
            cases.add(new Case(
                    MatrixPlan.label(it.params()),
                    it.metric() + ": " + it.to() + " against " + it.from(),
                    Duration.ZERO,
                    ratio == null ? "skipped" : it.verdict() == Ratio.Verdict.WORSE ? "failure" : "",
                    it.loss()
                            .map(loss -> String.format(Locale.ROOT, "worse, at a ratio of %.3f", loss.value()))
                            .orElse("no ratio"),
                    String.join("\n", it.warnings())));
        }
        JunitWriter.write(cases, job.name(), findings.simulation(), out);
    }

    private static Case ofCell(MatrixSnapshot findings, Cell cell, String group, String label) {
        Duration time = cell.samples().values().stream().map(Cell.Sample::time).reduce(Duration.ZERO, Duration::plus);
        Optional<Cell.Sample> failure = cell.firstFailure();
        if (failure.isPresent()) {
            return new Case(
                    group,
                    label,
                    time,
                    "failure",
                    failures(cell.score()),
                    Objects.requireNonNullElse(
                            failure.get().evidence(), Json.word(failure.get().verdict())));
        }
        if (cell.unstable()) {
            return new Case(
                    group, label, time, "failure", cell.variants().size() + " different outputs", findings.diff(cell));
        }
        if (cell.trouble() != null) {
            return new Case(group, label, time, "error", cell.trouble(), "");
        }
        return new Case(group, label, time, cell.score().passes() == 0 ? "skipped" : "", "did not run", "");
    }

    private static String failures(Cell.Score score) {
        return "failed in " + score.failures() + " of " + Nouns.count(score.failures() + score.passes(), "run");
    }
}
