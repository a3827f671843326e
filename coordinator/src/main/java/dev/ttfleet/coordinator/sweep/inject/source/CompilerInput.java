package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What the compiler is known to have read for one actor, in a first run.
 *
 * @param lines each file's lines that gave code, by its path. A file outside the tree has an absolute one
 * @param complete whether every file that it read is listed; debug information leaves out a header of macros alone
 * @param generated the names of the files that the JIT made, which hold no call
 */
record CompilerInput(Map<String, SortedSet<Integer>> lines, boolean complete, Set<String> generated) {
    /** Gathers the images that are this actor's, of all variants and architectures. */
    static CompilerInput of(Kernel kernel, List<Compiled.Image> images) {
        List<Compiled.Image> own = images.stream().filter(kernel::compiledTo).toList();
        var lines = new TreeMap<String, SortedSet<Integer>>();
        own.forEach(image -> image.sources()
                .forEach((path, some) ->
                        lines.computeIfAbsent(path, unused -> new TreeSet<>()).addAll(some)));
        return new CompilerInput(
                lines,
                !own.isEmpty() && own.stream().allMatch(Compiled.Image::allSources),
                own.stream().flatMap(it -> it.generated().stream()).collect(Collectors.toSet()));
    }

    boolean known() {
        return !lines.isEmpty();
    }

    private boolean hasLines() {
        return lines.values().stream().anyMatch(it -> !it.isEmpty());
    }

    /** Whether any of these lines is known to have given code. */
    boolean compiled(String path, int first, int last) {
        return !lines.getOrDefault(path, Collections.<Integer>emptySortedSet())
                .subSet(first, last + 1)
                .isEmpty();
    }

    /** Whether nothing that is known rules out that these lines gave code. */
    boolean mayHaveCompiled(String path, int first, int last) {
        return hasLines() ? compiled(path, first, last) : !complete || lines.containsKey(path);
    }
}
