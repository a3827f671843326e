package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A matrix, frozen.
 *
 * @param axes in the file's order, with {@code ref} first if there are refs
 * @param trees by ref; under the empty name where there are no refs
 * @param cells for each, the index of its value on each axis
 * @param compare the name of the axis whose first value is the base
 * @param margin how far from 1 a ratio may lie and count as the same
 * @param buildAxes the names of those that the build gets as variables too
 */
public record MatrixPlan(
        List<Axis> axes,
        Map<String, Tree> trees,
        List<List<Integer>> cells,
        Trial trial,
        Needs needs,
        Map<String, Better> metrics,
        @Nullable String compare,
        double margin,
        List<String> buildAxes) {
    static final String REF = "ref";
    private static final int MOST_KEPT = 8;

    record Axis(String name, List<String> values) {}

    enum Better {
        HIGHER,
        LOWER
    }

    /** In the order of the axes. */
    Map<String, String> params(int cell) {
        Map<String, String> params = new LinkedHashMap<>();
        for (int axis = 0; axis < axes.size(); axis++) {
            params.put(
                    axes.get(axis).name(),
                    axes.get(axis).values().get(cells.get(cell).get(axis)));
        }
        return params;
    }

    Unit unit(String key, int cell, int runs, Needs where) {
        Map<String, String> env = params(cell);
        env.remove(REF);
        return new Unit(key, tree(cell), List.of(), trial.withRuns(runs).withEnv(env), where);
    }

    private Tree tree(int cell) {
        Map<String, String> values = params(cell);
        Tree tree = Objects.requireNonNull(trees.get(values.getOrDefault(REF, "")));
        values.keySet().retainAll(buildAxes);
        Build build = tree.build();
        return build == null || values.isEmpty() ? tree : new Tree(tree.source(), build.withEnv(values));
    }

    /** The first few, since each costs a host a build folder. Goes through the cells. */
    List<Tree> treesWorthKeeping() {
        return IntStream.range(0, cells.size())
                .mapToObj(this::tree)
                .distinct()
                .limit(Math.max(MOST_KEPT, trees.size()))
                .toList();
    }

    /** The cells that differ only on the compared axis, in that axis's order. With nothing to compare, each alone. */
    List<List<Integer>> groups() {
        Map<Map<String, String>, List<Integer>> groups = new LinkedHashMap<>();
        for (int cell = 0; cell < cells.size(); cell++) {
            groups.computeIfAbsent(shared(cell), key -> new ArrayList<>()).add(cell);
        }
        return List.copyOf(groups.values());
    }

    /** A cell's values on the axes that are not compared. */
    Map<String, String> shared(int cell) {
        Map<String, String> params = params(cell);
        params.remove(compare);
        return params;
    }

    /** A cell's value on the compared axis. */
    String side(int cell) {
        return Objects.requireNonNull(params(cell).get(compare));
    }

    /** Whether a cell is on the side that the others are measured against. */
    boolean isBase(int cell) {
        return axes.stream()
                .anyMatch(axis ->
                        axis.name().equals(compare) && axis.values().get(0).equals(side(cell)));
    }

    long runs() {
        return (long) cells.size() * trial.runs();
    }

    /** Where each ref's code is, for a person to read. */
    Map<String, String> sources() {
        Map<String, String> sources = new LinkedHashMap<>();
        trees.forEach((ref, tree) ->
                sources.put(ref.isEmpty() ? "source" : ref, tree.source().describe()));
        return sources;
    }

    static String label(Map<String, String> params) {
        return params.isEmpty()
                ? "the command"
                : params.entrySet().stream()
                        .map(it -> it.getKey() + "=" + it.getValue())
                        .collect(Collectors.joining(" "));
    }
}
