package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Globs;
import dev.ttfleet.coordinator.job.spec.Variables;
import dev.ttfleet.coordinator.matrix.MatrixPlan.Axis;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a matrix's {@code axes}, {@code refs} and {@code exclude} into its cells. */
final class AxesReader {
    static final int MAX_CELLS = 20_000;

    private final Value section;
    private final Map<String, Tree> trees = new LinkedHashMap<>();
    private final List<Axis> axes = new ArrayList<>();

    AxesReader(JobSpec spec, Value section, Sources sources) {
        this.section = section;
        section.optional("refs")
                .ifPresentOrElse(refs -> readRefs(refs, spec.tree(), sources), () -> trees.put("", spec.tree()));
        section.section("axes").entries().forEach((name, values) -> {
            Variables.checkName(name, values);
            if (name.equals(MatrixPlan.REF)) {
                throw values.refuse(
                        "is the name of the axis that matrix.refs makes; list refs there, or rename this axis");
            }
            if (name.equals("TT_METAL_SLOW_DISPATCH_MODE")) {
                throw values.refuse("is set by test.dispatch, and turns slow dispatch on whatever its value");
            }
            if (spec.trial().env().containsKey(name)) {
                throw values.refuse("is in test.env too; remove one of them");
            }
            axes.add(new Axis(
                    name, values.isMap() ? files(values.only("glob").required("glob"), sources) : distinct(values)));
        });
    }

    Map<String, Tree> trees() {
        return trees;
    }

    List<Axis> axes() {
        return axes;
    }

    private void readRefs(Value refs, Tree tree, Sources sources) {
        Checkout checkout = tree.source().checkout();
        if (checkout == null) {
            throw refs.refuse("needs source.repo; a source.path has no refs");
        }
        axes.add(new Axis(MatrixPlan.REF, distinct(refs)));
        for (Value ref : refs.list()) {
            try {
                Checkout frozen = sources.freeze(checkout, ref.text());
                if (!tree.source().lfsPointers()) {
                    sources.fetchLfs(frozen);
                }
                trees.put(ref.text(), new Tree(tree.source().at(frozen), tree.build()));
            } catch (SourceException e) {
                throw ref.refuse("cannot be used: " + e.getMessage());
            }
        }
    }

    /** The files that every ref has, so that each cell has its input. */
    private List<String> files(Value glob, Sources sources) {
        String pattern = Globs.one(glob);
        Set<String> files = null;
        for (Tree tree : trees.values()) {
            Checkout checkout = tree.source().checkout();
            if (checkout == null) {
                throw glob.refuse("needs source.repo; with a source.path, list the values");
            }
            Set<String> here = new LinkedHashSet<>(sources.files(checkout, pattern));
            if (files == null) {
                files = here;
            } else {
                files.retainAll(here);
            }
        }
        if (files == null || files.isEmpty()) {
            throw glob.refuse(
                    "matches no committed file" + (trees.size() > 1 ? " that all the refs have" : "") + ": " + pattern);
        }
        return List.copyOf(files);
    }

    private static List<String> distinct(Value values) {
        Set<String> seen = new LinkedHashSet<>();
        for (Value value : values.list()) {
            if (!seen.add(Variables.value(value))) {
                throw value.refuse("lists " + value.text() + " twice; remove one");
            }
        }
        if (seen.isEmpty()) {
            throw values.refuse("has no value; give it at least one");
        }
        return List.copyOf(seen);
    }

    List<List<Integer>> cells() {
        List<List<Integer>> cells = List.of(List.of());
        for (Axis axis : axes) {
            if ((long) cells.size() * axis.values().size() > MAX_CELLS) {
                throw section.refuse("has more than the limit of " + MAX_CELLS + " cells; split the job");
            }
            cells = cells.stream()
                    .flatMap(cell -> IntStream.range(0, axis.values().size())
                            .mapToObj(value -> Stream.concat(cell.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        for (Value exclusion : section.optional("exclude").map(Value::list).orElse(List.of())) {
            cells = cells.stream().filter(excludes(exclusion).negate()).toList();
        }
        if (cells.isEmpty()) {
            throw section.required("exclude").refuse("leaves no cell to run");
        }
        return cells;
    }

    private Predicate<List<Integer>> excludes(Value exclusion) {
        Predicate<List<Integer>> all = cell -> true;
        for (Map.Entry<String, Value> condition : exclusion.entries().entrySet()) {
            int axis = indexOf(condition.getKey(), condition.getValue());
            List<String> values = axes.get(axis).values();
            Set<Integer> named = new HashSet<>();
            for (Value value : condition.getValue().list()) {
                if (!values.contains(value.text())) {
                    throw value.refuse("names no value of that axis: " + value.text()
                            + Nearest.to(value.text(), values)
                                    .map(it -> "; did you mean " + it + "?")
                                    .orElse(""));
                }
                named.add(values.indexOf(value.text()));
            }
            all = all.and(cell -> named.contains(cell.get(axis)));
        }
        return all;
    }

    /** Refuses, at {@code where}, a name that is no axis's. */
    int indexOf(String name, Value where) {
        List<String> names = axes.stream().map(Axis::name).toList();
        if (!names.contains(name)) {
            throw where.refuse("names no axis: " + name
                    + (names.isEmpty() ? "; the matrix has none" : "; " + Nearest.hint(name, names)));
        }
        return names.indexOf(name);
    }
}
