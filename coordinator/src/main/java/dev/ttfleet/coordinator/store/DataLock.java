package dev.ttfleet.coordinator.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second coordinator out of a data folder. The kernel lets go when the process dies, however it dies. */
public final class DataLock implements AutoCloseable {
    public static final String NAME = "coordinator.lock";

    /** A process loses its lock when it closes any descriptor of the file, so it must never open a held one again. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private DataLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Makes the folder if need be, for its owner alone: it holds tokens, private sources and logs. */
    public static DataLock take(Path data) throws IOException {
        try {
            if (!Files.isDirectory(data)) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(data), PosixFilePermissions.fromString("rwx------"));
            }
            return lock(data.toRealPath().resolve(NAME), data);
        } catch (FileSystemException e) {
            throw new IOException(
                    "--data " + data + " is not a folder that this user can write to"
                            + (e.getReason() == null ? "" : ": " + e.getReason()),
                    e);
        }
    }

    private static DataLock lock(Path file, Path data) throws IOException {
        if (!HELD.add(file)) {
            throw taken(data, String.valueOf(ProcessHandle.current().pid()));
        }
        FileChannel channel = null;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                throw taken(data, Files.readString(file).strip());
            }
            channel.truncate(0)
                    .write(StandardCharsets.US_ASCII.encode(
                            ProcessHandle.current().pid() + "\n"));
            return new DataLock(file, channel);
        } catch (IOException e) {
            if (channel != null) {
                channel.close();
            }
            HELD.remove(file);
            throw e;
        }
    }

    private static IOException taken(Path data, String pid) {
        return new InUseException(
                "another coordinator (pid " + pid + ") is using " + data + "; stop it, or choose another --data");
    }

    /** Another coordinator has the folder. */
    public static final class InUseException extends IOException {
        private static final long serialVersionUID = 1L;

        InUseException(String message) {
            super(message);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            HELD.remove(file);
        }
    }
}
