package dev.ttfleet.coordinator.sweep.sites;

import dev.ttfleet.common.text.Sha256;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The files that a scan may read, each read and tokenised once. */
final class SourceTree {
    private static final Pattern ARCHITECTURE = Pattern.compile("wormhole_b0|wormhole|blackhole|quasar");

    record File(String path, ActorSites.Original original, List<Token> tokens) {}

    private final Function<String, Optional<byte[]>> contents;
    private final List<String> includeDirs;
    private final Map<String, Optional<File>> files = new HashMap<>();

    SourceTree(Function<String, Optional<byte[]>> contents, List<String> includeDirs) {
        this.contents = contents;
        this.includeDirs = includeDirs;
    }

    Optional<File> file(String path) {
        return files.computeIfAbsent(
                path,
                unused -> contents.apply(path)
                        .map(content -> new File(
                                path,
                                new ActorSites.Original(Sha256.hex(content), Lexer.head(content)),
                                Lexer.tokens(content))));
    }

    /**
     * The first match, as for a compiler, and with it the same header of any other architecture on the search path,
     * since one sweep may run on several.
     *
     * @param include with its quotes or angle brackets
     */
    List<File> included(String include, String from, String kernel) {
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
        var found = new ArrayList<File>();
        for (String folder : folders) {
            normalised(folder + "/" + name)
                    .filter(path -> found.isEmpty()
                            || neutral(path).equals(neutral(found.get(0).path())))
                    .flatMap(this::file)
                    .ifPresent(found::add);
        }
        return found;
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
