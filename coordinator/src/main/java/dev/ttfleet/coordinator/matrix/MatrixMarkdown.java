package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.ReportHeader;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A matrix's report, fit to paste into a pull request: what matters comes first, and long lists are cut. */
final class MatrixMarkdown {
    private static final int MOST_ROWS = 120;
    private static final int MOST_WARNINGS = 20;
    private static final int MOST_DIFFS = 10;
    /** GitHub takes 65,536 characters in a comment, and generated code can have lines as long. */
    private static final int LONGEST_DIFF = 2500;

    private final MatrixSnapshot findings;
    private final MatrixPlan plan;
    private final Markdown page;

    MatrixMarkdown(MatrixSnapshot findings, JobStatus job) {
        this.findings = findings;
        this.plan = findings.plan();
        this.page = ReportHeader.markdown(
                job.name(),
                job,
                findings.simulation(),
                job.progress().done() + " of " + Nouns.count(job.progress().total(), "run"));
        MatrixSnapshot.tables(findings.comparisons()).forEach(this::comparison);
        splits();
        unstable();
        cells();
        method(job);
    }

    String text() {
        return page.toString();
    }

    private void comparison(List<Comparison> rows) {
        Comparison first = rows.get(0);
        page.heading(
                2,
                first.metric() + ": " + plan.compare() + "=" + first.to() + " against " + first.from() + " ("
                        + Json.word(Objects.requireNonNull(plan.metrics().get(first.metric()))) + " is better)");
        List<List<String>> table = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        BiConsumer<String, Comparison> add = (name, row) -> {
            Ratio ratio = row.ratio();
            table.add(List.of(
                    name,
                    number(row.fromMedian()),
                    number(row.toMedian()),
                    ratio == null ? "" : fixed(ratio.value()),
                    ratio == null
                            ? ""
                            : ratio.interval().stream()
                                    .map(MatrixMarkdown::fixed)
                                    .collect(Collectors.joining(" to ")),
                    String.valueOf(ratio == null ? 0 : ratio.pairs()),
                    Json.word(row.verdict())));
            row.warnings().forEach(warning -> warnings.add("Warning for " + name + ": " + warning + "."));
        };
        rows.stream()
                .sorted(Comparator.comparing(row -> rows.size() > MOST_ROWS
                        && row.verdict() != Ratio.Verdict.BETTER
                        && row.verdict() != Ratio.Verdict.WORSE))
                .limit(MOST_ROWS)
                .forEach(row -> add.accept(MatrixPlan.label(row.params()), row));
        if (rows.size() > 1) {
            add.accept("Geometric mean", Comparison.mean(plan, rows));
        }
        page.table(
                List.of(
                        "Benchmark",
                        "Median, " + first.from(),
                        "Median, " + first.to(),
                        "Ratio",
                        "95% interval",
                        "Pairs",
                        "Verdict"),
                table);
        if (rows.size() > MOST_ROWS) {
            page.paragraph("The JSON report has the other " + (rows.size() - MOST_ROWS) + ".");
        }
        if (!warnings.isEmpty()) {
            page.bullets(warnings.stream().limit(MOST_WARNINGS).toList());
        }
        if (warnings.size() > MOST_WARNINGS) {
            page.paragraph("The JSON report has more warnings.");
        }
    }

    private void splits() {
        List<MatrixSnapshot.Split> splits = findings.splits();
        if (!splits.isEmpty()) {
            page.heading(2, "Tests that pass on one side and fail on the other");
            table(
                    List.of("Test", "In", "Passes on", "Fails on", "Failed runs"),
                    splits.stream()
                            .map(it -> List.of(
                                    Objects.requireNonNullElse(it.test(), "the command"),
                                    it.params().isEmpty() ? "" : MatrixPlan.label(it.params()),
                                    it.passesOn(),
                                    it.failsOn(),
                                    it.failures() + " of " + it.runs()))
                            .toList());
        }
    }

    private void unstable() {
        List<Cell> unstable = findings.cells().stream().filter(Cell::unstable).toList();
        if (unstable.isEmpty()) {
            return;
        }
        boolean byChance = unstable.stream().anyMatch(cell -> cell.differsBy().isEmpty());
        page.heading(2, byChance ? "Output that differs between runs" : "Output that depends on where it runs");
        table(
                List.of("Cell", "Variants", "Share of runs"),
                unstable.stream()
                        .map(cell -> List.of(
                                label(cell), String.valueOf(cell.variants().size()), shares(cell)))
                        .toList());
        if (byChance) {
            page.paragraph(
                    switch (plan.trial().capture().products().cpu()) {
                        case ANY ->
                            "To tell a race between threads from an ordering fault, run again with matrix.cpu set to one.";
                        case ONE ->
                            "These runs were each pinned to one CPU, so threads never ran at the same time. That points to an ordering fault, such as walking a map keyed by pointers, rather than to a race.";
                        case ROTATE ->
                            "Each run was pinned to another CPU than the one before. If the output is stable with matrix.cpu set to one, it depends on the CPU.";
                    });
        }
        for (Cell cell : unstable.stream().limit(MOST_DIFFS).toList()) {
            page.heading(3, label(cell));
            cell.differsBy()
                    .ifPresent(place -> page.paragraph(
                            "Each " + place + " gave the same output every time, so it depends on the " + place
                                    + (place.equals("board")
                                            ? ", or on the path of its folder, as debug information does."
                                            : ".")));
            String diff = findings.diff(cell);
            page.code(
                    "diff",
                    diff.length() <= LONGEST_DIFF
                            ? diff
                            : diff.substring(0, diff.offsetByCodePoints(LONGEST_DIFF, -1))
                                    + "\n[the JSON report has more of the diff]");
        }
    }

    private static String shares(Cell cell) {
        int runs =
                cell.variants().values().stream().mapToInt(Cell.Variant::runs).sum();
        return cell.variantsByShare().stream()
                .limit(5)
                .map(it -> it.hash() + ": " + it.runs() + " of " + runs)
                .collect(Collectors.joining(", ", "", cell.variants().size() > 5 ? ", and more" : ""));
    }

    private void cells() {
        page.heading(2, "Cells");
        List<String> head = new ArrayList<>(List.of("Id", "Cell", "Runs", "Failures"));
        plan.metrics().keySet().forEach(metric -> head.add("Median " + metric));
        head.add("Notes");
        table(
                head,
                findings.cells().stream()
                        .sorted(Comparator.comparing(cell -> notes(cell).isEmpty()))
                        .map(cell -> {
                            List<String> row = new ArrayList<>(List.of(
                                    Cell.id(cell.index()),
                                    label(cell),
                                    String.valueOf(cell.samples().size()),
                                    String.valueOf(cell.score().failures())));
                            plan.metrics()
                                    .keySet()
                                    .forEach(metric ->
                                            row.add(number(cell.median(metric).orElse(null))));
                            row.add(notes(cell));
                            return row;
                        })
                        .toList());
    }

    private static String notes(Cell cell) {
        List<String> notes = new ArrayList<>();
        cell.firstFailure()
                .ifPresent(run ->
                        notes.add(Json.word(run.verdict()) + (run.evidence() == null ? "" : ": " + run.evidence())));
        long failing = cell.tests().values().stream()
                .filter(score -> score.failures() > 0)
                .count();
        if (failing > 0) {
            notes.add(failing + " of " + Nouns.count(cell.tests().size(), "test") + " failed");
        }
        if (cell.unstable()) {
            notes.add(cell.variants().size() + " different outputs");
        }
        if (cell.count(Verdict.SKIP) > 0) {
            notes.add("skipped");
        }
        if (cell.trouble() != null) {
            notes.add("could not run: " + cell.trouble());
        }
        return String.join("; ", notes);
    }

    private void method(JobStatus job) {
        page.heading(2, "How it ran");
        page.code("sh", plan.trial().command());
        List<String> facts = new ArrayList<>();
        plan.sources().forEach((ref, source) -> facts.add(ref + ": " + source));
        facts.add("ran on: "
                + findings.boards().stream()
                        .collect(Collectors.groupingBy(
                                board -> board.type()
                                        + (board.firmware() == null ? "" : " with firmware " + board.firmware()),
                                TreeMap::new,
                                Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(it -> it.getValue() + " x " + it.getKey())
                        .collect(Collectors.joining(", ")));
        facts.add("logs: ttfleet logs " + job.id());
        page.bullets(facts);
        if (plan.compare() != null) {
            page.paragraph(
                    "The sides ran in turn on the same board, forwards and then backwards. A ratio is the geometric mean over pairs of runs, and is the same if its whole interval lies within "
                            + number(plan.margin() * 100) + "% of 1.");
        }
    }

    private void table(List<String> head, List<List<String>> rows) {
        page.table(head, rows.stream().limit(MOST_ROWS).toList());
        if (rows.size() > MOST_ROWS) {
            page.paragraph("The JSON report has the other " + (rows.size() - MOST_ROWS) + ".");
        }
    }

    private String label(Cell cell) {
        return MatrixPlan.label(plan.params(cell.index()));
    }

    private static String number(@Nullable Double value) {
        return value == null
                ? ""
                : BigDecimal.valueOf(value)
                        .round(new MathContext(5))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    private static String fixed(double ratio) {
        return String.format(Locale.ROOT, "%.3f", ratio);
    }
}
