package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names sites. A name does not depend on line numbers, nor on other functions' calls, nor on what a job drops. */
public final class Names {
    private static final Pattern UNSAFE = Pattern.compile("[^\\w.-]");

    private final Collection<String> paths;
    private final Map<String, TreeSet<Integer>> occurrences = new HashMap<>();

    public Names(Collection<String> paths) {
        this.paths = paths;
    }

    /** Every call must be counted before any is named. */
    public void count(Routine routine, CppToken call) {
        occurrences
                .computeIfAbsent(stem(routine, call.text()), unused -> new TreeSet<>())
                .add(call.from());
    }

    public String of(Routine routine, CppToken call) {
        String stem = stem(routine, call.text());
        return numbered(
                stem,
                occurrences
                        .getOrDefault(stem, new TreeSet<>())
                        .headSet(call.from())
                        .size());
    }

    public String ofLine(Routine routine, int line) {
        return stem(routine, "line" + line);
    }

    public static String numbered(String stem, int earlier) {
        return earlier == 0 ? stem : stem + ":" + (earlier + 1);
    }

    private String stem(Routine routine, String call) {
        return Stream.of(file(routine.file()), routine.name(), call)
                .map(it -> UNSAFE.matcher(it).replaceAll("_"))
                .collect(Collectors.joining(":"));
    }

    /** The file's name, after the nearest folder that tells it from others of that name, if there are any. */
    private String file(String path) {
        String rooted = "/" + path;
        int slash = rooted.lastIndexOf('/');
        String name = rooted.substring(slash + 1);
        int from = slash;
        while (from > 0 && isShared(rooted.substring(from), path)) {
            from = rooted.lastIndexOf('/', from - 1);
        }
        return from == slash ? name : rooted.substring(from + 1, rooted.indexOf('/', from + 1)) + "." + name;
    }

    private boolean isShared(String ending, String path) {
        return paths.stream().anyMatch(it -> !it.equals(path) && ("/" + it).endsWith(ending));
    }
}
