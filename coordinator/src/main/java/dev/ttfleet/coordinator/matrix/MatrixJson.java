package dev.ttfleet.coordinator.matrix;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.ReportHeader;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A matrix's report for programs. These names are public. */
final class MatrixJson {
    private MatrixJson() {}

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record Fields(
            @JsonUnwrapped ReportHeader header,
            Map<String, String> sources,
            @Nullable String compare,
            double margin,
            Map<String, MatrixPlan.Better> metrics,
            List<Board> boards,
            List<Row> comparisons,
            List<Row> geometricMeans,
            List<MatrixSnapshot.Split> differingTests,
            List<CellRow> cells) {}

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record Row(
            Map<String, String> params,
            String metric,
            String from,
            String to,
            @Nullable Double ratio,
            @Nullable Double low,
            @Nullable Double high,
            int pairs,
            Ratio.Verdict verdict,
            @Nullable Double fromMedian,
            @Nullable Double toMedian,
            List<String> warnings,
            List<ArchRow> byArch) {
        static Row of(Comparison it) {
            Ratio ratio = it.ratio();
            List<Double> interval = ratio == null ? List.of() : ratio.interval();
            return new Row(
                    it.params(),
                    it.metric(),
                    it.from(),
                    it.to(),
                    ratio == null ? null : ratio.value(),
                    interval.isEmpty() ? null : interval.get(0),
                    interval.isEmpty() ? null : interval.get(1),
                    ratio == null ? 0 : ratio.pairs(),
                    it.verdict(),
                    it.fromMedian(),
                    it.toMedian(),
                    it.warnings(),
                    it.byArch().stream().map(ArchRow::of).toList());
        }
    }

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record ArchRow(
            String arch,
            double ratio,
            @Nullable Double low,
            @Nullable Double high,
            int pairs,
            Ratio.Verdict verdict) {
        static ArchRow of(Comparison.Part it) {
            List<Double> interval = it.ratio().interval();
            return new ArchRow(
                    it.arch(),
                    it.ratio().value(),
                    interval.isEmpty() ? null : interval.get(0),
                    interval.isEmpty() ? null : interval.get(1),
                    it.ratio().pairs(),
                    it.verdict());
        }
    }

    record CellRow(
            String id,
            Map<String, String> params,
            int runs,
            int failures,
            long hangs,
            long skips,
            int distinctOutputs,
            @Nullable String differsBy,
            @Nullable String reason,
            Map<String, Double> medians,
            Map<String, Cell.Score> tests,
            List<Cell.Variant> outputs,
            @Nullable String diff,
            List<RunRow> results) {}

    record RunRow(
            int run,
            Verdict verdict,
            @Nullable Integer exitCode,
            @Nullable String evidence,
            double seconds,
            Map<String, Double> metrics,
            String board,
            String attempt) {}

    static void write(MatrixSnapshot findings, JobStatus job, Writer out) throws IOException {
        MatrixPlan plan = findings.plan();
        List<Comparison> comparisons = findings.comparisons();
        out.write(Json.text(new Fields(
                ReportHeader.of(job, findings.simulation()),
                plan.sources(),
                plan.compare(),
                plan.margin(),
                plan.metrics(),
                findings.boards(),
                comparisons.stream().map(Row::of).toList(),
                MatrixSnapshot.tables(comparisons).stream()
                        .map(rows -> Row.of(Comparison.mean(plan, rows)))
                        .toList(),
                findings.splits(),
                findings.cells().stream().map(cell -> row(findings, cell)).toList())));
        out.write('\n');
    }

    private static CellRow row(MatrixSnapshot findings, Cell cell) {
        Map<String, Double> medians = new LinkedHashMap<>();
        findings.plan()
                .metrics()
                .keySet()
                .forEach(metric -> cell.median(metric).ifPresent(value -> medians.put(metric, value)));
        List<RunRow> results = new ArrayList<>();
        cell.samples()
                .forEach((run, it) -> results.add(new RunRow(
                        run + 1,
                        it.verdict(),
                        it.exitCode(),
                        it.evidence(),
                        it.time().toMillis() / 1000.0,
                        it.metrics(),
                        it.board().id(),
                        it.attempt())));
        return new CellRow(
                Cell.id(cell.index()),
                findings.plan().params(cell.index()),
                cell.samples().size(),
                cell.score().failures(),
                cell.count(Verdict.HANG),
                cell.count(Verdict.SKIP),
                cell.variants().size(),
                cell.differsBy().orElse(null),
                cell.trouble(),
                medians,
                cell.tests(),
                cell.variantsByShare(),
                cell.unstable() ? findings.diff(cell) : null,
                results);
    }
}
