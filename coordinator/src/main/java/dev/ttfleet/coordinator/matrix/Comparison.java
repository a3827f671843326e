package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.text.Nouns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One metric on one side, against the base.
 *
 * @param params the values on the other axes; empty for a geometric mean
 * @param ratio to over from; null if no pair of runs gave the metric
 */
record Comparison(
        Map<String, String> params,
        String metric,
        String from,
        String to,
        @Nullable Double fromMedian,
        @Nullable Double toMedian,
        @Nullable Ratio ratio,
        Ratio.Verdict verdict,
        List<String> warnings) {

    static Comparison of(MatrixPlan plan, Cell from, Cell to, String metric) {
        SortedMap<Integer, Double> base = from.values(metric);
        SortedMap<Integer, Double> other = to.values(metric);
        Map<String, List<Double>> byArch = new TreeMap<>();
        base.forEach((run, value) -> {
            double paired = other.getOrDefault(run, 0.0);
            if (value > 0 && paired > 0) {
                String arch =
                        Objects.requireNonNull(from.samples().get(run)).board().arch();
                byArch.computeIfAbsent(arch, it -> new ArrayList<>()).add(Math.log(paired / value));
            }
        });
        double[] logs = byArch.values().stream()
                .flatMap(List::stream)
                .mapToDouble(Double::doubleValue)
                .toArray();
        Ratio ratio = logs.length == 0 ? null : Ratio.of(logs);
        List<String> warnings = new ArrayList<>();
        for (Cell side : List.of(from, to)) {
            String name = plan.compare() + "=" + plan.side(side.index());
            Cell.Score score = side.score();
            SortedMap<Integer, Double> values = side.values(metric);
            if (side.unstable()) {
                String place = side.differsBy().orElse("run");
                warnings.add(name + " gives different output from " + place + " to " + place
                        + ", so its runs may not measure the same code");
            }
            if (score.failures() > 0) {
                warnings.add(name + " failed in " + score.failures() + " of "
                        + Nouns.count(side.samples().size(), "run") + ", which are left out");
            }
            if (values.size() < score.passes()) {
                warnings.add(name + " printed no " + metric + " in " + (score.passes() - values.size())
                        + " of its passing runs");
            }
            if (values.values().stream().anyMatch(value -> value <= 0)) {
                warnings.add(name + " gave values of zero or less, which have no ratio");
            }
        }
        if (byArch.size() > 1) {
            warnings.add("the ratio mixes architectures (" + ratios(byArch) + "); choose one with boards.arch");
        }
        if (logs.length == 1) {
            warnings.add("one pair of runs gives no interval; raise test.runs");
        }
        return new Comparison(
                plan.shared(from.index()),
                metric,
                plan.side(from.index()),
                plan.side(to.index()),
                from.median(metric).orElse(null),
                to.median(metric).orElse(null),
                ratio,
                judge(plan, metric, ratio),
                warnings);
    }

    private static String ratios(Map<String, List<Double>> logsByArch) {
        return logsByArch.entrySet().stream()
                .map(it -> String.format(
                        Locale.ROOT,
                        "%.3f on %s",
                        Math.exp(it.getValue().stream()
                                .mapToDouble(Double::doubleValue)
                                .average()
                                .orElseThrow()),
                        it.getKey()))
                .collect(Collectors.joining(", "));
    }

    /** The geometric mean of comparisons of one metric and side. */
    static Comparison mean(MatrixPlan plan, List<Comparison> rows) {
        Comparison first = rows.get(0);
        List<Ratio> ratios =
                rows.stream().map(Comparison::ratio).filter(Objects::nonNull).toList();
        Ratio ratio = ratios.isEmpty() ? null : Ratio.mean(ratios);
        List<String> warnings = ratios.size() == rows.size()
                ? List.of()
                : List.of((rows.size() - ratios.size()) + " of " + rows.size() + " have no ratio and are left out");
        return new Comparison(
                Map.of(),
                first.metric,
                first.from,
                first.to,
                null,
                null,
                ratio,
                judge(plan, first.metric, ratio),
                warnings);
    }

    private static Ratio.Verdict judge(MatrixPlan plan, String metric, @Nullable Ratio ratio) {
        return ratio == null
                ? Ratio.Verdict.INCONCLUSIVE
                : ratio.verdict(Objects.requireNonNull(plan.metrics().get(metric)), plan.margin());
    }
}
