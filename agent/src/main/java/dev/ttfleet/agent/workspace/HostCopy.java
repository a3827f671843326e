package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.link.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings the agent's copy of a user's tree up to date. The user's tree is only read, and only changed files are copied. */
final class HostCopy {
    private final Path spelled;
    private final Path from;
    private final Path to;
    private final Path agentData;

    /** The folders that the walk is in, innermost first, each with the copy's files that it has not met yet. */
    private final Deque<Map.Entry<Path, Set<Path>>> open = new ArrayDeque<>();

    private HostCopy(Path spelled, Path to, Path agentData) throws IOException {
        this.spelled = spelled;
        this.from = spelled.toRealPath();
        this.to = to;
        this.agentData = agentData;
    }

    static void update(Path from, @Nullable String metalRoot, Path to, Path agentData) throws IOException {
        if (!from.isAbsolute() || !Files.isDirectory(from)) {
            throw new IOException("source.path " + from
                    + (HostTree.isClosed(from) ? HostTree.CLOSED : " is not a folder on this host"));
        }
        var copy = new HostCopy(from.normalize(), to, agentData);
        if (copy.from.startsWith(agentData)) {
            throw new IOException("source.path " + from + " lies in the agent's own data folder");
        }
        copy.begin(Files.createDirectories(to));
        TreeWalk.withoutOutputs(copy.from, Layout.outputRoots(copy.from, metalRoot), copy::visit);
        while (!copy.open.isEmpty()) {
            copy.end();
        }
    }

    private boolean visit(Path path, PosixFileAttributes attributes) throws IOException {
        if (path.equals(agentData)) {
            return false;
        }
        Path twin = to.resolve(from.relativize(path));
        while (!open.element().getKey().equals(twin.getParent())) {
            end();
        }
        PosixFileAttributes old = open.element().getValue().remove(twin)
                ? Files.readAttributes(twin, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                : null;
        if (attributes.isDirectory()) {
            if (old == null || !old.isDirectory()) {
                Files.deleteIfExists(twin);
                Files.createDirectory(twin);
            }
            begin(twin);
        } else if (attributes.isSymbolicLink()) {
            Folders.delete(twin);
            Files.createSymbolicLink(twin, Symlinks.retarget(path, from, List.of(from, spelled), to));
        } else if (old == null || !alike(old, attributes)) {
            Folders.delete(twin);
            try {
                Files.copy(path, twin, LinkOption.NOFOLLOW_LINKS);
                Files.setPosixFilePermissions(twin, attributes.permissions());
                Files.setLastModifiedTime(twin, attributes.lastModifiedTime());
            } catch (NoSuchFileException vanished) {
                return false;
            }
        }
        return true;
    }

    private static boolean alike(PosixFileAttributes copy, PosixFileAttributes original) {
        return copy.isRegularFile()
                && copy.size() == original.size()
                && copy.lastModifiedTime().toMillis()
                        == original.lastModifiedTime().toMillis()
                && copy.permissions().equals(original.permissions());
    }

    private void begin(Path folder) throws IOException {
        open.push(Map.entry(folder, new HashSet<>(Folders.children(folder))));
    }

    private void end() throws IOException {
        for (Path gone : open.pop().getValue()) {
            Folders.delete(gone);
        }
    }
}
