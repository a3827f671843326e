package dev.ttfleet.coordinator.matrix;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A matrix's cells at one moment, and what follows from them.
 *
 * @param texts the content of outputs by hash, where it was kept
 */
record MatrixSnapshot(
        MatrixPlan plan, List<Cell> cells, Map<String, String> texts, List<Board> boards, List<String> hostRemarks) {
    private static final int MOST_DIFF_LINES = 200;
    /** Comparing texts costs their length times the size of their difference, so it stops this far past the first. */
    private static final int MOST_COMPARED_LINES = 1000;

    /**
     * A test that never failed on one side and failed on the other.
     *
     * @param test null where the command as a whole did, and no test of it explains that
     */
    record Split(
            Map<String, String> params,
            @Nullable String test,
            String passesOn,
            String failsOn,
            int failures,
            int runs) {}

    private record Sides(Cell from, Cell to) {}

    Simulation simulation() {
        return Simulation.of(boards);
    }

    private List<Sides> sides() {
        return plan.groups().stream()
                .filter(group -> group.size() > 1 && plan.isBase(group.get(0)))
                .flatMap(group ->
                        group.stream().skip(1).map(cell -> new Sides(cells.get(group.get(0)), cells.get(cell))))
                .toList();
    }

    List<Comparison> comparisons() {
        List<Sides> sides = sides();
        return plan.metrics().keySet().stream()
                .flatMap(metric -> sides.stream().map(it -> Comparison.of(plan, it.from(), it.to(), metric)))
                .toList();
    }

    /** Comparisons by their metric and side. */
    static List<List<Comparison>> tables(List<Comparison> comparisons) {
        return List.copyOf(comparisons.stream()
                .collect(Collectors.groupingBy(
                        it -> List.of(it.metric(), it.to()), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    List<Split> splits() {
        return sides().stream()
                .flatMap(it -> Stream.concat(splits(it.from(), it.to()).stream(), splits(it.to(), it.from()).stream()))
                .toList();
    }

    private List<Split> splits(Cell good, Cell bad) {
        List<Split> splits = new ArrayList<>();
        bad.tests()
                .forEach((test, score) ->
                        split(good, bad, test, good.tests().get(test), score).ifPresent(splits::add));
        return splits.isEmpty()
                ? split(good, bad, null, good.score(), bad.score()).stream().toList()
                : splits;
    }

    private Optional<Split> split(
            Cell good, Cell bad, @Nullable String test, Cell.@Nullable Score onGood, Cell.Score onBad) {
        if (onGood == null || onGood.passes() == 0 || onGood.failures() > 0 || onBad.failures() == 0) {
            return Optional.empty();
        }
        return Optional.of(new Split(
                plan.shared(good.index()),
                test,
                plan.side(good.index()),
                plan.side(bad.index()),
                onBad.failures(),
                onBad.failures() + onBad.passes()));
    }

    /** Between an unstable cell's two commonest outputs. */
    String diff(Cell cell) {
        Cell.Variant one = cell.variantsByShare().get(0);
        Cell.Variant other = cell.variantsByShare().get(1);
        List<String> lines = new ArrayList<>();
        for (String path : Stream.concat(one.files().keySet().stream(), other.files().keySet().stream())
                .distinct()
                .sorted()
                .toList()) {
            String before = one.files().get(path);
            String after = other.files().get(path);
            if (before == null || after == null) {
                lines.add("Only in " + (before == null ? other : one).hash() + ": " + path);
            } else if (!before.equals(after) && lines.size() <= MOST_DIFF_LINES) {
                lines.addAll(
                        diff(one.hash() + "/" + path, texts.get(before), other.hash() + "/" + path, texts.get(after)));
            }
        }
        return lines.stream()
                .limit(MOST_DIFF_LINES)
                .collect(
                        Collectors.joining("\n", "", lines.size() > MOST_DIFF_LINES ? "\n[the diff goes on]\n" : "\n"));
    }

    private static List<String> diff(String oneName, @Nullable String one, String otherName, @Nullable String other) {
        if (one == null || other == null) {
            return List.of("Files " + oneName + " and " + otherName + " differ, and are binary or too large to show");
        }
        List<String> before = List.of(one.split("\n", -1));
        List<String> after = List.of(other.split("\n", -1));
        int end = Math.max(0, Arrays.mismatch(before.toArray(), after.toArray())) + MOST_COMPARED_LINES;
        before = before.subList(0, Math.min(end, before.size()));
        after = after.subList(0, Math.min(end, after.size()));
        return UnifiedDiffUtils.generateUnifiedDiff(oneName, otherName, before, DiffUtils.diff(before, after), 3);
    }
}
