package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Goes through what a second tree should hold of a first. It passes over caches, and over the {@code generated/} and
 * {@code built/} that tt-metal writes in place, but never over a file that git tracks. Follows no symlink.
 */
final class TreeWalk {
    private static final List<String> OUTPUTS = List.of("generated", "built");
    private static final List<String> CACHES =
            List.of("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".cache", ".ccache");

    enum Kind {
        FOLDER,
        SYMLINK,
        FILE,
        /** A file in a place where tests are known to write. */
        WRITTEN_FILE,
        /** A checkout's {@code .git}, which is not entered. */
        GIT
    }

    interface Visitor {
        /** A folder comes before what it holds. Returns whether to enter it. */
        boolean visit(Path path, Kind kind, PosixFileAttributes attributes) throws IOException;
    }

    private enum Zone {
        PLAIN,
        WRITTEN,
        TRACKED_ONLY
    }

    private final Set<Path> roots;
    private final Visitor visitor;
    private final Set<Path> tracked = new HashSet<>();

    private TreeWalk(Set<Path> roots, Visitor visitor) {
        this.roots = roots;
        this.visitor = visitor;
    }

    /** Walks {@code top}. The {@code roots} are the folders in which tt-metal writes its outputs. */
    static void walk(Path top, Set<Path> roots, Visitor visitor) throws IOException {
        new TreeWalk(roots, visitor).enter(top, Zone.PLAIN, null);
    }

    /** {@code checkout} is the nearest folder above with a {@code .git}, if any. */
    private void enter(Path folder, Zone zone, @Nullable Index checkout) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("stopped while reading " + folder);
        }
        List<Path> children = Folders.children(folder);
        Path git = folder.resolve(".git");
        Index index = children.contains(git) ? new Index(folder) : checkout;
        for (Path path : children) {
            if (zone == Zone.TRACKED_ONLY && !tracked.contains(path)) {
                continue;
            }
            PosixFileAttributes attributes;
            try {
                attributes = Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            } catch (NoSuchFileException vanished) {
                continue;
            }
            if (path.equals(git)) {
                visitor.visit(path, Kind.GIT, attributes);
            } else if (attributes.isSymbolicLink()) {
                visitor.visit(path, Kind.SYMLINK, attributes);
            } else if (attributes.isRegularFile()) {
                visitor.visit(path, zone == Zone.PLAIN ? Kind.FILE : Kind.WRITTEN_FILE, attributes);
            } else if (attributes.isDirectory()) {
                Zone inner = zone == Zone.TRACKED_ONLY ? zone : zoneOf(path, zone, index);
                if ((inner != Zone.TRACKED_ONLY || tracked.contains(path))
                        && visitor.visit(path, Kind.FOLDER, attributes)) {
                    // All of a tracked submodule is kept, wherever it lies.
                    boolean submodule = inner == Zone.TRACKED_ONLY && Files.exists(path.resolve(".git"));
                    enter(path, submodule ? Zone.WRITTEN : inner, index);
                }
            }
        }
    }

    private Zone zoneOf(Path folder, Zone outer, @Nullable Index index) throws IOException {
        String name = folder.getFileName().toString();
        boolean output = OUTPUTS.contains(name);
        if (!output && !CACHES.contains(name)) {
            return outer;
        }
        if (output && !roots.contains(folder.getParent())) {
            return Zone.WRITTEN;
        }
        // Where git cannot say what is source, a needless copy is the lesser harm.
        return (index != null && index.load()) || name.equals("__pycache__") ? Zone.TRACKED_ONLY : Zone.WRITTEN;
    }

    /** What one checkout tracks in the places that are passed over. Git is asked only if there is such a place. */
    private final class Index {
        private final Path checkout;
        private @Nullable Boolean known;

        Index(Path checkout) {
            this.checkout = checkout;
        }

        boolean load() throws IOException {
            if (known == null) {
                known = ask();
            }
            return known;
        }

        private boolean ask() throws IOException {
            Stream<String> patterns = Stream.concat(OUTPUTS.stream(), CACHES.stream())
                    .flatMap(name -> Stream.of(":(glob)**/" + name, ":(glob)**/" + name + "/**"));
            Git.Exit listed = Mirrors.git(checkout)
                    .attempt(Stream.concat(Stream.of("-c", "core.fsmonitor=false", "ls-files", "-z", "--"), patterns)
                            .toArray(String[]::new));
            try {
                for (String name : listed.text().split("\0", -1)) {
                    for (Path path = checkout.resolve(name);
                            path != null && !path.equals(checkout);
                            path = path.getParent()) {
                        tracked.add(path);
                    }
                }
            } catch (InvalidPathException notInThisLocale) {
                return false;
            }
            return listed.ok();
        }
    }
}
