package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.text.PathGlob;
import dev.ttfleet.common.work.Products;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files that a unit's runs produce. */
public final class OutputArea {
    private static final int MAX_FILES = 2000;

    private final Path root;
    private final Path top;

    private final List<String> globs;

    OutputArea(Path root, Path top, Products products) {
        this.root = root;
        this.top = top;

        this.globs = Stream.of(products.outputs(), products.junit(), products.artefacts())
                .flatMap(List::stream)
                .toList();
    }

    /** The files and symlinks that lie under those names already. */
    Set<Path> present() throws IOException {
        return new LinkedHashSet<>(matches(globs).values());
    }

    /** Deletes what matches. A symlink is deleted, and never what it leads to. */
    public void wipe(List<String> patterns) throws IOException {
        for (Path file : matches(patterns).values()) {
            Files.deleteIfExists(file);
        }
    }

    /** The regular files that match, by their paths from the root. A symlink counts if it leads to one in the tree. */
    public SortedMap<String, Path> files(List<String> patterns) throws IOException {
        var files = new TreeMap<String, Path>();
        for (Map.Entry<String, Path> match : matches(patterns).entrySet()) {
            if (Files.isRegularFile(match.getValue())) {
                files.put(match.getKey(), confined(match.getKey(), match.getValue()));
            }
        }
        return files;
    }

    /** Files and symlinks. Of the folders on their paths, only those that a pattern spells out may be symlinks. */
    private SortedMap<String, Path> matches(List<String> patterns) throws IOException {
        var found = new TreeMap<String, Path>();
        for (String pattern : patterns) {
            PathGlob glob = PathGlob.compile(pattern);
            Path named = root.resolve(glob.folder());
            if (Files.isDirectory(named)) {
                walk(glob, confined(glob.folder(), named), found);
            }
            if (found.size() > MAX_FILES) {
                throw new RefusedPathException(pattern + " takes the job past the limit of " + MAX_FILES
                        + " files; name fewer, or archive them");
            }
        }
        return found;
    }

    private void walk(PathGlob glob, Path base, Map<String, Path> found) throws IOException {
        String prefix = glob.folder().isEmpty() ? "" : glob.folder() + "/";
        int depth = glob.depth() - (int) prefix.chars().filter(c -> c == '/').count();
        Files.walkFileTree(base, Set.of(), depth, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return folder.endsWith(".git") ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String name = prefix + base.relativize(file);
                if (!attributes.isDirectory() && !file.endsWith(".git") && glob.matches(name)) {
                    found.put(name, file);
                }
                return found.size() > MAX_FILES ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
            }
        });
    }

    private Path confined(String name, Path path) throws IOException {
        Path real = path.toRealPath();
        if (!real.startsWith(top) || ("/" + top.relativize(real) + "/").contains("/.git/")) {
            throw new RefusedPathException(name + " leads outside the tree, to " + real);
        }
        return real;
    }
}
