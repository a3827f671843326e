package dev.ttfleet.common.link;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers questions about a tree at {@code source.path}, for an agent or a dry run. It shows nothing outside the tree. */
public final class HostTree {
    public static final int MAX_BYTES = 4 << 20;

    public static final String CLOSED =
            " lies in a folder that is closed to the agent's user; let that user in, or move the tree";

    private HostTree() {}

    /** Whether this user may not even learn if a path exists. */
    public static boolean isClosed(Path path) {
        return Stream.iterate(path, Objects::nonNull, Path::getParent)
                .anyMatch(it -> Files.isDirectory(it) && !Files.isExecutable(it));
    }

    public static FileRead.Answer read(FileRead read) {
        try {
            return new FileRead.Answer(
                    read.id(),
                    content(read).map(Base64.getEncoder()::encodeToString).orElse(null),
                    null);
        } catch (Refusal e) {
            return new FileRead.Answer(read.id(), null, e.getMessage());
        } catch (IOException | InvalidPathException e) {
            return new FileRead.Answer(read.id(), null, "cannot read " + read.path() + " in " + read.root() + ": " + e);
        }
    }

    private static Optional<byte[]> content(FileRead read) throws IOException {
        Path named = Path.of(read.root());
        if (!named.isAbsolute() || !Files.isDirectory(named)) {
            throw new Refusal(isClosed(named) ? read.root() + CLOSED : "there is no folder " + read.root());
        }
        if (read.path().isEmpty()) {
            return Optional.of(new byte[0]);
        }
        Path root = named.toRealPath();
        Path file = root.resolve(read.path()).normalize();
        // As in a commit, a symlink that leads out of the tree is no file of it. Opening a pipe or a device could block
        // for ever.
        if (!file.startsWith(root)
                || !Files.isRegularFile(file)
                || !file.toRealPath().startsWith(root)) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file.toRealPath(), LinkOption.NOFOLLOW_LINKS)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new Refusal(read.path() + " is larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            return Optional.of(content);
        }
    }

    private static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        Refusal(String message) {
            super(message);
        }
    }
}
