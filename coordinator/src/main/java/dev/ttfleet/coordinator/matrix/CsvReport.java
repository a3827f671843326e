package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Csv;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A matrix's report for a spreadsheet: a row for each cell, with its comparison against the base beside it. */
final class CsvReport {
    private CsvReport() {}

    static void write(MatrixSnapshot findings, Writer out) throws IOException {
        MatrixPlan plan = findings.plan();
        List<String> head = new ArrayList<>(List.of("id"));
        plan.axes().forEach(axis -> head.add(axis.name()));
        head.addAll(List.of("runs", "failures", "distinct_outputs", "reason", "simulated"));
        for (String metric : plan.metrics().keySet()) {
            Stream.of("median", "ratio", "low", "high", "verdict")
                    .limit(plan.compare() == null ? 1 : 5)
                    .forEach(column -> head.add(metric + "_" + column));
        }
        out.write(Csv.row(head));
        Map<List<Object>, MatrixJson.Row> compared = new HashMap<>();
        findings.comparisons()
                .forEach(it -> compared.put(List.of(it.params(), it.to(), it.metric()), MatrixJson.Row.of(it)));
        for (Cell cell : findings.cells()) {
            List<@Nullable Object> row = new ArrayList<>(List.of(Cell.id(cell.index())));
            row.addAll(plan.params(cell.index()).values());
            row.addAll(Arrays.asList(
                    cell.samples().size(),
                    cell.score().failures(),
                    cell.variants().size(),
                    cell.trouble(),
                    findings.simulation().simulated()));
            for (String metric : plan.metrics().keySet()) {
                row.add(cell.median(metric).orElse(null));
                if (plan.compare() != null) {
                    MatrixJson.Row it =
                            compared.get(List.of(plan.shared(cell.index()), plan.side(cell.index()), metric));
                    row.addAll(
                            it == null
                                    ? Collections.nCopies(4, "")
                                    : Arrays.asList(it.ratio(), it.low(), it.high(), Json.word(it.verdict())));
                }
            }
            out.write(Csv.row(
                    row.stream().map(value -> Objects.toString(value, "")).toList()));
        }
    }
}
