package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Sha256;
import dev.ttfleet.common.work.Edit;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A unit's edits, and the means to take them back. A file that other trees share is replaced, never written through. A
 * file that is put back has a new time as well, so that {@code make} does not keep what it built from the edit.
 */
final class Edits {
    private static final Logger LOG = LoggerFactory.getLogger(Edits.class);

    record Original(String path, ByteBuffer content, String mode) {
        void replaceWith(byte[] replacement) throws IOException {
            Path file = Path.of(path);
            // Python trusts its bytecode while the source has the same size and the same time in whole seconds.
            long nextSecond = path.endsWith(".py") ? secondOf(file) + 1 : 0;
            write(file, replacement);
            if (nextSecond > 0 && secondOf(file) < nextSecond) {
                Files.setLastModifiedTime(file, FileTime.from(nextSecond, TimeUnit.SECONDS));
            }
        }

        /** 0 if a test has deleted the file. */
        private static long secondOf(Path file) {
            return TimeUnit.MILLISECONDS.toSeconds(file.toFile().lastModified());
        }

        private void write(Path file, byte[] replacement) throws IOException {
            Set<PosixFilePermission> permissions = PosixFilePermissions.fromString(mode);
            if (permissions.contains(PosixFilePermission.OWNER_WRITE) && hasOneName(file)) {
                // Far cheaper than a new file. Emptying it first would make ext4 write it out at once.
                try (var out = new RandomAccessFile(file.toFile(), "rw")) {
                    out.write(replacement);
                    out.setLength(replacement.length);
                    Files.setPosixFilePermissions(file, permissions);
                    return;
                } catch (IOException e) {
                    LOG.debug("Cannot write {} in place; a test or a container may have taken it over", file, e);
                }
            }
            Files.deleteIfExists(file);
            Files.write(file, replacement, StandardOpenOption.CREATE_NEW);
            Files.setPosixFilePermissions(file, permissions);
        }

        private static boolean hasOneName(Path file) throws IOException {
            try {
                Map<String, Object> facts =
                        Files.readAttributes(file, "unix:nlink,isRegularFile", LinkOption.NOFOLLOW_LINKS);
                return facts.equals(Map.of("nlink", 1, "isRegularFile", true));
            } catch (NoSuchFileException e) {
                return false;
            }
        }
    }

    private record Journal(List<Original> originals) {}

    private final List<Original> originals = new ArrayList<>();
    private final List<byte[]> replacements = new ArrayList<>();
    private @Nullable Path journal;

    /** Reads and checks the files, and changes nothing yet. They must really lie under {@code top}. */
    Edits(List<Edit> edits, Path root, Path top) throws IOException {
        for (Edit edit : edits) {
            Path file = locate(edit.path(), root, top);
            if (files().contains(file)) {
                throw new RefusedPathException(edit.path() + " is edited twice, under two names");
            }
            byte[] content = Files.readAllBytes(file);
            if (!Sha256.hex(content).equals(edit.original())) {
                throw new IOException(
                        edit.path()
                                + " on this host differs from the file that the job was planned with; does the build or a test rewrite it?");
            }
            if (edit.splices().stream().anyMatch(it -> (long) it.offset() + it.length() > content.length)) {
                throw new RefusedPathException("an edit lies past the end of " + edit.path());
            }
            originals.add(new Original(
                    file.toString(),
                    ByteBuffer.wrap(content),
                    PosixFilePermissions.toString(Files.getPosixFilePermissions(file))));
            replacements.add(edit.applyTo(content));
        }
    }

    private static Path locate(String name, Path root, Path top) throws IOException {
        if (!root.resolve(name).normalize().startsWith(top)) {
            throw new RefusedPathException(name + " lies outside the tree");
        }
        try {
            Path file = root.resolve(name).toRealPath();
            if (!file.startsWith(top) || ("/" + top.relativize(file) + "/").contains("/.git/")) {
                throw new RefusedPathException(name + " leads outside the tree, to " + file);
            }
            if (!Files.isRegularFile(file)) {
                throw new RefusedPathException(name + " is not a regular file");
            }
            return file;
        } catch (NoSuchFileException e) {
            throw new IOException(name + " is not in the tree on this host", e);
        }
    }

    List<Path> files() {
        return originals.stream().map(it -> Path.of(it.path())).toList();
    }

    /** Saves the originals where {@link #recover} finds them after a crash. */
    void journalTo(Path file) throws IOException {
        AtomicFile.writeDurably(file, Json.bytes(new Journal(originals)));
        journal = file;
    }

    void apply() throws IOException {
        for (int i = 0; i < originals.size(); i++) {
            originals.get(i).replaceWith(replacements.get(i));
        }
    }

    void undo() throws IOException {
        restore(originals, journal);
    }

    static void recover(Path journal) throws IOException {
        if (Files.exists(journal)) {
            restore(Json.read(Files.readAllBytes(journal), Journal.class).originals(), journal);
        }
    }

    private static void restore(List<Original> originals, @Nullable Path journal) throws IOException {
        for (Original original : originals) {
            Path folder = Objects.requireNonNull(Path.of(original.path()).getParent());
            if (!folder.toRealPath().equals(folder)) {
                throw new IOException(folder + " has become a symlink");
            }
            byte[] content = new byte[original.content().remaining()];
            original.content().duplicate().get(content);
            original.replaceWith(content);
            if (journal != null) {
                // The reset that follows a hang can take the host down.
                try (FileChannel file = FileChannel.open(Path.of(original.path()))) {
                    file.force(true);
                }
            }
        }
        if (journal != null) {
            Files.delete(journal);
        }
    }
}
