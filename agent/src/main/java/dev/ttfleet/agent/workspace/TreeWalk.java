package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Goes through a tree's folders, files and symlinks. Follows no symlink. */
final class TreeWalk {
    private static final List<String> OUTPUTS = List.of("generated", "built");
    private static final List<String> CACHES =
            List.of(Manifest.BYTECODE, ".pytest_cache", ".mypy_cache", ".ruff_cache", ".cache", ".ccache");

    interface Visitor {
        /** A folder comes before what it holds. Returns whether to enter it. */
        boolean visit(Path path, PosixFileAttributes attributes) throws IOException;
    }

    private TreeWalk() {}

    static void all(Path folder, Visitor visitor) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("stopped while reading " + folder);
        }
        for (Path path : Folders.children(folder)) {
            PosixFileAttributes attributes = Manifest.attributes(path);
            if (attributes != null
                    && !attributes.isOther()
                    && visitor.visit(path, attributes)
                    && attributes.isDirectory()) {
                all(path, visitor);
            }
        }
    }

    /**
     * Passes over {@code .git}, caches, and the {@code generated/} and {@code built/} that tt-metal has written in the
     * {@code roots}, but never over a file that git tracks.
     */
    static void withoutOutputs(Path top, Set<Path> roots, Visitor visitor) throws IOException {
        all(top, (path, attributes) -> {
            String name = path.getFileName().toString();
            if (name.equals(".git")) {
                return false;
            }
            boolean output = CACHES.contains(name) || (OUTPUTS.contains(name) && roots.contains(path.getParent()));
            Optional<Set<Path>> tracked = output && attributes.isDirectory() ? trackedIn(path) : Optional.empty();
            if (tracked.isEmpty()) {
                return visitor.visit(path, attributes);
            }
            Set<Path> kept = tracked.get();
            if (kept.contains(path) && visitor.visit(path, attributes)) {
                // Of a submodule, git lists only the folder.
                all(
                        path,
                        (inner, its) -> !inner.endsWith(".git")
                                && (kept.contains(inner) || inSubmodule(inner, path))
                                && visitor.visit(inner, its));
            }
            return false;
        });
    }

    private static boolean inSubmodule(Path path, Path below) {
        return Stream.iterate(path.getParent(), it -> it != null && it.startsWith(below), Path::getParent)
                .anyMatch(it -> Files.exists(it.resolve(".git")));
    }

    /** The tracked files and the folders above them. Empty where git cannot say: a needless copy is the lesser harm. */
    private static Optional<Set<Path>> trackedIn(Path folder) throws IOException {
        var tracked = new HashSet<Path>();
        if (folder.endsWith(Manifest.BYTECODE)) {
            return Optional.of(tracked);
        }
        Path parent = Objects.requireNonNull(folder.getParent());
        Git.Exit listed = HostMirrors.git(parent)
                .attempt("-c", "core.fsmonitor=false", "ls-files", "-z", "--", String.valueOf(folder.getFileName()));
        try {
            for (String name : listed.text().split("\0", -1)) {
                Stream.iterate(parent.resolve(name), it -> it != null && it.startsWith(folder), Path::getParent)
                        .forEach(tracked::add);
            }
        } catch (InvalidPathException notInThisLocale) {
            return Optional.empty();
        }
        return listed.ok() ? Optional.of(tracked) : Optional.empty();
    }
}
