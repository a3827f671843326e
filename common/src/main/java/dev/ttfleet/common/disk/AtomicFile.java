package dev.ttfleet.common.disk;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** Replaces a file in one step, so that a reader or a crash sees the old content or the new. Makes missing folders. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Bytes that are made as they are written. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** For files that can be made again, such as a report. */
    public static void write(Path file, byte[] content) throws IOException {
        write(file, out -> out.write(content));
    }

    public static void write(Path file, Content content) throws IOException {
        replace(file, content, "rw-r--r--", false);
    }

    /** Returns once the content would survive a power cut. Only the owner can read it. */
    public static void writeDurably(Path file, byte[] content) throws IOException {
        replace(file, out -> out.write(content), "rw-------", true);
    }

    private static void replace(Path file, Content content, String mode, boolean durable) throws IOException {
        Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path scratch = Files.createTempFile(
                folder, ".", ".tmp", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode)));
        try {
            try (FileChannel channel = FileChannel.open(scratch, StandardOpenOption.WRITE)) {
                var out = new BufferedOutputStream(Channels.newOutputStream(channel));
                content.writeTo(out);
                out.flush();
                if (durable) {
                    channel.force(true);
                }
            }
            Files.move(scratch, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(scratch);
            throw e;
        }
        if (durable) {
            sync(folder);
        }
    }

    /** Returns once a file's content, or the names in a folder, would survive a power cut. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /** The same for a file and for so many of the folders above it, which may be new too. */
    public static void syncWithFolders(Path file, int folders) throws IOException {
        Path path = file.toAbsolutePath();
        for (int left = folders; path != null && left >= 0; left--, path = path.getParent()) {
            sync(path);
        }
    }
}
