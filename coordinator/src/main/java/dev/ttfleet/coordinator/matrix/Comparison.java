package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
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
        List<Part> byArch,
        List<String> warnings) {

    /** What the boards of one architecture show. */
    record Part(String arch, Ratio ratio, Ratio.Verdict verdict) {}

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
        List<Part> parts = parts(
                plan,
                metric,
                byArch,
                some -> Ratio.of(some.stream().mapToDouble(Double::doubleValue).toArray()));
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
        mixture(parts).ifPresent(warnings::add);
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
                overall(judge(plan, metric, ratio), parts),
                parts,
                warnings);
    }

    private static <T> List<Part> parts(
            MatrixPlan plan, String metric, Map<String, List<T>> byArch, Function<List<T>, Ratio> estimate) {
        var parts = new ArrayList<Part>();
        byArch.forEach((arch, evidence) -> {
            Ratio ratio = estimate.apply(evidence);
            parts.add(new Part(arch, ratio, judge(plan, metric, ratio)));
        });
        return parts;
    }

    /** A gain on one architecture must not hide a loss on another, nor many runs on one vouch for the other. */
    private static Ratio.Verdict overall(Ratio.Verdict pooled, List<Part> parts) {
        if (parts.size() < 2) {
            return pooled;
        }
        Set<Ratio.Verdict> each = parts.stream().map(Part::verdict).collect(Collectors.toSet());
        if (pooled == Ratio.Verdict.WORSE || each.contains(Ratio.Verdict.WORSE)) {
            return Ratio.Verdict.WORSE;
        }
        if (each.contains(Ratio.Verdict.INCONCLUSIVE)) {
            return Ratio.Verdict.INCONCLUSIVE;
        }
        return each.contains(Ratio.Verdict.BETTER) ? Ratio.Verdict.BETTER : Ratio.Verdict.SAME;
    }

    private static Optional<String> mixture(List<Part> parts) {
        return parts.size() < 2
                ? Optional.empty()
                : Optional.of(parts.stream()
                        .map(it -> String.format(
                                Locale.ROOT, "%.3f on %s: %s", it.ratio().value(), it.arch(), Json.word(it.verdict())))
                        .collect(Collectors.joining(
                                "; ", "the ratio mixes architectures (", "); choose one with boards.arch")));
    }

    /** The ratio behind a verdict of worse: that of the first architecture that is worse, or else the whole one. */
    Optional<Ratio> loss() {
        return verdict != Ratio.Verdict.WORSE
                ? Optional.empty()
                : byArch.stream()
                        .filter(it -> it.verdict() == Ratio.Verdict.WORSE)
                        .map(Part::ratio)
                        .findFirst()
                        .or(() -> Optional.ofNullable(ratio));
    }

    /** The geometric mean of comparisons of one metric and side. */
    static Comparison mean(MatrixPlan plan, List<Comparison> rows) {
        Comparison first = rows.get(0);
        List<Ratio> ratios =
                rows.stream().map(Comparison::ratio).filter(Objects::nonNull).toList();
        Ratio ratio = ratios.isEmpty() ? null : Ratio.mean(ratios);
        Map<String, List<Ratio>> byArch = rows.stream()
                .flatMap(row -> row.byArch().stream())
                .collect(Collectors.groupingBy(
                        Part::arch, TreeMap::new, Collectors.mapping(Part::ratio, Collectors.toList())));
        List<Part> parts = parts(plan, first.metric, byArch, Ratio::mean);
        List<String> warnings = new ArrayList<>();
        if (ratios.size() < rows.size()) {
            warnings.add((rows.size() - ratios.size()) + " of " + rows.size() + " have no ratio and are left out");
        }
        mixture(parts).ifPresent(warnings::add);
        return new Comparison(
                Map.of(),
                first.metric,
                first.from,
                first.to,
                null,
                null,
                ratio,
                overall(judge(plan, first.metric, ratio), parts),
                parts,
                warnings);
    }

    private static Ratio.Verdict judge(MatrixPlan plan, String metric, @Nullable Ratio ratio) {
        return ratio == null
                ? Ratio.Verdict.INCONCLUSIVE
                : ratio.verdict(Objects.requireNonNull(plan.metrics().get(metric)), plan.margin());
    }
}
