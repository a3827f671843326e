package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.coordinator.sweep.inject.cpp.CppToken;
import dev.ttfleet.coordinator.sweep.inject.cpp.Lexer;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The files that a scan may read, each read and tokenised once. */
final class SourceTree {
    private static final Pattern ARCHITECTURE = Pattern.compile("wormhole_b0|wormhole|blackhole|quasar");

    record File(String path, ActorSites.Original original, List<CppToken> tokens) {}

    private final SourceFiles contents;
    private final List<String> includeDirs;
    private final Map<String, Optional<File>> files = new HashMap<>();

    SourceTree(SourceFiles contents, List<String> includeDirs) {
        this.contents = contents;
        this.includeDirs = includeDirs;
    }

    Optional<File> file(String path) {
        load(List.of(path));
        return Objects.requireNonNull(files.get(path));
    }

    /** Reading from a host takes a round trip, so the places where one header may lie share one. */
    private void load(List<String> paths) {
        List<String> unread =
                paths.stream().filter(it -> !files.containsKey(it)).toList();
        Iterator<String> path = unread.iterator();
        for (Optional<byte[]> read : contents.readAll(unread)) {
            String name = path.next();
            files.put(
                    name,
                    read.map(content -> new File(
                            name,
                            new ActorSites.Original(DigestUtils.sha256Hex(content), Lexer.head(content)),
                            Lexer.tokens(content))));
        }
    }

    /**
     * The first match, as for a compiler, and with it the same header of any other architecture on the search path, since one sweep
     * may run on several. A match that the compiler is known to have read goes before any other.
     *
     * @param include with its quotes or angle brackets
     */
    List<File> included(String include, String from, String kernel, CompilerInput input) {
        String name = name(include);
        if (!name.contains(".") || name.startsWith("/")) {
            return List.of();
        }
        var folders = new LinkedHashSet<String>();
        if (include.startsWith("\"")) {
            folders.add(from + "/..");
        }
        folders.addAll(includeDirs);
        folders.add(kernel + "/..");
        folders.add("");
        folders.addAll(likelyFolders(name, input));
        List<String> paths = folders.stream()
                .flatMap(folder -> normalised(folder + "/" + name).stream())
                .distinct()
                .toList();
        List<String> read = paths.stream().filter(input.lines()::containsKey).toList();
        List<String> candidates = Stream.concat(read.stream(), input.complete() ? Stream.empty() : paths.stream())
                .distinct()
                .toList();
        if (read.isEmpty() && input.known()) {
            load(candidates);
        }
        var found = new ArrayList<File>();
        for (String path : candidates) {
            if (found.isEmpty() || neutral(path).equals(neutral(found.get(0).path()))) {
                file(path).ifPresent(found::add);
            }
        }
        return found;
    }

    /** The compiler's search path does not show. These are the folders under which it read files where this name would lie. */
    private static Set<String> likelyFolders(String name, CompilerInput input) {
        String start = "/" + name.substring(0, name.indexOf('/') + 1);
        var folders = new LinkedHashSet<String>();
        for (String path : input.lines().keySet()) {
            for (int at = path.lastIndexOf(start);
                    at > 0 && !path.startsWith("/");
                    at = path.lastIndexOf(start, at - 1)) {
                folders.add(path.substring(0, at));
            }
        }
        return folders;
    }

    static String name(String include) {
        return include.matches("(?s)\".*\"|<.*>")
                ? new String(
                        include.substring(1, include.length() - 1).getBytes(StandardCharsets.ISO_8859_1),
                        StandardCharsets.UTF_8)
                : "";
    }

    private static String neutral(String path) {
        return ARCHITECTURE.matcher(path).replaceAll("*");
    }

    /** Empty for a path that leaves the tree. */
    private static Optional<String> normalised(String path) {
        var parts = new ArrayDeque<String>();
        for (String part : path.split("/", -1)) {
            if (part.equals("..")) {
                if (parts.pollLast() == null) {
                    return Optional.empty();
                }
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        return Optional.of(String.join("/", parts))
                .filter(it -> !it.isEmpty() && it.chars().allMatch(c -> c >= ' '));
    }
}
