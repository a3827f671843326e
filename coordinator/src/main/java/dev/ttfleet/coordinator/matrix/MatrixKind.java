package dev.ttfleet.coordinator.matrix;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.Highlights;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.TestDefaults;
import dev.ttfleet.coordinator.job.spec.Globs;
import dev.ttfleet.coordinator.job.spec.PatternReader;
import dev.ttfleet.coordinator.matrix.MatrixPlan.Better;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a command in every cell of a matrix. With no axes that is one cell, which is what {@code ttfleet run} submits. */
public final class MatrixKind implements JobKind<MatrixPlan> {
    private static final long MAX_RUNS = 1_000_000;
    private static final double DEFAULT_MARGIN = 0.01;
    private static final int MOST_VALUES_SHOWN = 8;

    @Override
    public String name() {
        return "matrix";
    }

    @Override
    public TestDefaults defaults() {
        return TestDefaults.PLAIN;
    }

    @Override
    public Class<MatrixPlan> planType() {
        return MatrixPlan.class;
    }

    @Override
    public boolean runsWithoutBoards() {
        return true;
    }

    @Override
    public void check(Value section) {
        section.only(
                "axes",
                "build_axes",
                "refs",
                "exclude",
                "metrics",
                "compare",
                "margin",
                "outputs",
                "junit",
                "artefacts",
                "cpu");
    }

    @Override
    public Optional<Value> ref(Value section) {
        return section.optional("refs").flatMap(refs -> refs.list().stream().findFirst());
    }

    @Override
    public MatrixPlan plan(JobSpec spec, Value section, Sources sources) {
        Map<String, String> patterns = new TreeMap<>();
        Map<String, Better> metrics = new LinkedHashMap<>();
        section.section("metrics").entries().forEach((name, metric) -> {
            metric.only("pattern", "better");
            patterns.put(name, PatternReader.read(metric.required("pattern")));
            metrics.put(
                    name,
                    metric.optional("better").map(it -> it.choice(Better.class)).orElse(Better.HIGHER));
        });
        var products = new Products(
                Globs.under(section, "outputs"),
                Globs.under(section, "junit"),
                Globs.under(section, "artefacts"),
                true,
                section.optional("cpu").map(it -> it.choice(Products.Cpu.class)).orElse(Products.Cpu.ANY));
        double margin = section.optional("margin").map(MatrixKind::margin).orElse(DEFAULT_MARGIN);
        var axes = new AxesReader(spec, section, sources);
        String compare =
                section.optional("compare").map(it -> compared(it, axes)).orElse(null);
        var plan = new MatrixPlan(
                axes.axes(),
                axes.trees(),
                axes.cells(),
                spec.trial().withCapture(new Capture(patterns, false, false, products)),
                spec.needs(),
                metrics,
                compare,
                margin,
                BuildAxes.read(spec, section, axes, sources));
        if (plan.runs() > MAX_RUNS) {
            throw section.refuse("has " + plan.runs() + " runs, and the limit is " + MAX_RUNS
                    + "; lower test.runs, or split the job");
        }
        return plan;
    }

    private static String compared(Value compare, AxesReader axes) {
        if (axes.axes().get(axes.indexOf(compare.text(), compare)).values().size() < 2) {
            throw compare.refuse("names an axis with one value; a comparison needs two");
        }
        return compare.text();
    }

    /** A bare number is refused, as 0.5 could be half a per cent or fifty. */
    private static double margin(Value value) {
        String text = value.text().strip();
        if (!text.matches("\\d{1,2}(\\.\\d+)? ?%") && !text.equals("0")) {
            throw value.refuse("must be a percentage below 100, such as 0.5%");
        }
        return Double.parseDouble(text.replace("%", "")) / 100;
    }

    @Override
    public DryRun describe(String name, MatrixPlan plan) {
        List<String> details = new ArrayList<>();
        plan.sources().forEach((ref, source) -> details.add(ref + ": " + source));
        for (MatrixPlan.Axis axis : plan.axes()) {
            int more = axis.values().size() - MOST_VALUES_SHOWN;
            details.add(axis.name() + (axis.name().equals(plan.compare()) ? " (compared)" : "")
                    + (plan.buildAxes().contains(axis.name()) ? " (a build for each)" : "") + ": "
                    + axis.values().stream().limit(MOST_VALUES_SHOWN).collect(Collectors.joining(", "))
                    + (more > 0 ? ", and " + more + " more" : ""));
        }
        details.add("cells: " + plan.cells().size() + "; runs of each: "
                + plan.trial().runs());
        return new DryRun(name(), name, plan.runs(), "runs", details);
    }

    @Override
    public Planner planner(MatrixPlan plan, long seed) {
        return new MatrixPlanner(plan);
    }

    @Override
    public Map<String, String> reportFiles(MatrixPlan plan) {
        return Map.of(
                "md",
                "matrix_report.md",
                "json",
                "matrix_report.json",
                "csv",
                "matrix_report.csv",
                "junit",
                "matrix_report.xml");
    }

    /** The first failed run of each cell. */
    @Override
    public Highlights highlights(JsonNode report) {
        return Highlights.of(
                Stream.of(),
                report.path("cells")
                        .valueStream()
                        .flatMap(cell -> cell.path("results")
                                .valueStream()
                                .filter(it -> !it.path("verdict").asText().matches("pass|skip"))
                                .limit(1)));
    }
}
