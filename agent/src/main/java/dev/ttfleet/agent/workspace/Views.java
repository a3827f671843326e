package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.process.HostEnvironment;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a board's own tree out of a build folder: by reflinks where the file system has them, else by hard links, else by copying. */
final class Views {
    private static final Duration LIMIT = Duration.ofMinutes(30);
    private static final String CLONE =
            "xargs -0 -r -a \"$LIST\" cp --reflink=always --preserve=mode,timestamps --parents -t \"$VIEW\" --";

    private final Processes processes;
    private volatile boolean reflinks = true;

    Views(Processes processes) {
        this.processes = processes;
    }

    /** The files in {@code unshared} are copied. */
    void make(Manifest manifest, Path from, Path view, Set<String> unshared) throws IOException {
        Files.createDirectories(view);
        boolean cloned = reflinks && canClone(view) && cloneFiles(manifest, from, view, unshared);
        manifest.read(entry -> {
            Path twin = view.resolve(from.relativize(entry.path()));
            try {
                if (entry.kind() == TreeWalk.Kind.FOLDER) {
                    if (!cloned || !Files.isDirectory(twin)) {
                        Files.createDirectory(twin);
                    }
                } else if (entry.kind() == TreeWalk.Kind.SYMLINK) {
                    Files.createSymbolicLink(twin, Symlinks.retarget(entry.path(), from, List.of(from), view));
                } else if (entry.kind() == TreeWalk.Kind.GIT) {
                    Files.writeString(twin, "gitdir: " + gitFolder(entry.path()) + "\n");
                } else if (!shareable(entry, unshared)) {
                    copy(entry.path(), twin);
                } else if (!cloned) {
                    link(entry.path(), twin);
                }
            } catch (NoSuchFileException e) {
                // A test in the build folder may have removed what it is known to write.
                if (shareable(entry, unshared)) {
                    throw e;
                }
            }
        });
    }

    private static boolean shareable(Manifest.Entry entry, Set<String> unshared) {
        return entry.kind() == TreeWalk.Kind.FILE
                && !unshared.contains(entry.name())
                && !entry.name().startsWith("/");
    }

    private static Path gitFolder(Path git) throws IOException {
        return Files.isDirectory(git)
                ? git
                : git.resolveSibling(Files.readString(git)
                                .replaceFirst("^gitdir:", "")
                                .strip())
                        .normalize();
    }

    private static void link(Path file, Path twin) throws IOException {
        try {
            Files.createLink(twin, file);
        } catch (FileSystemException refused) {
            // Another file system, too many links, or a file that a container's root owns.
            copy(file, twin);
        }
    }

    private static void copy(Path file, Path twin) throws IOException {
        Files.copy(file, twin, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
    }

    private synchronized boolean canClone(Path view) throws IOException {
        reflinks = reflinks
                && shell(
                        "echo > probe && cp --reflink=always probe clone; s=$?; rm -f probe clone; exit $s",
                        view,
                        Map.of());
        return reflinks;
    }

    private boolean cloneFiles(Manifest manifest, Path from, Path view, Set<String> unshared) throws IOException {
        Path list = view.resolveSibling(view.getFileName() + ".list");
        try (Writer out = Files.newBufferedWriter(list)) {
            manifest.read(entry -> out.write(shareable(entry, unshared) ? entry.name() + "\0" : ""));
        }
        boolean cloned = shell(CLONE, from, Map.of("LIST", list.toString(), "VIEW", view.toString()));
        Files.delete(list);
        if (!cloned) {
            Folders.delete(view);
            Files.createDirectory(view);
        }
        return cloned;
    }

    private boolean shell(String script, Path folder, Map<String, String> variables) throws IOException {
        var environment = new HashMap<>(HostEnvironment.filter(System.getenv(), List.of()));
        environment.putAll(variables);
        return processes
                .run(Launch.shell(script, folder, environment), LIMIT, line -> {})
                .succeeded();
    }
}
