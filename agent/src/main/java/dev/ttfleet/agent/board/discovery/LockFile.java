package dev.ttfleet.agent.board.discovery;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An exclusive lock that ends with its process. The file says who has it, and is never deleted. */
public final class LockFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LockFile.class);
    /** Closing any handle of a file drops all of the process's locks on it, so a second taker must not even open it. */
    private static final Map<Path, String> TAKEN_HERE = new HashMap<>();

    private static final int MAX_TRIES = 200;

    private final Path file;
    private final FileChannel channel;
    private final Object inode;

    /** Someone else has the lock; the message says who. */
    public static final class TakenException extends IOException {
        private static final long serialVersionUID = 1L;

        TakenException(String owner) {
            super(owner);
        }
    }

    private LockFile(Path file, FileChannel channel) throws IOException {
        this.file = file;
        this.channel = channel;
        this.inode = inode(file);
    }

    /**
     * Takes a lock without waiting.
     *
     * @param mode the file's permissions if it has to be made, whatever the umask
     */
    public static LockFile take(Path folder, String name, String mode, String agent) throws IOException {
        Path file = Files.createDirectories(folder).toRealPath().resolve(name);
        String owner = "agent " + agent + " (pid " + ProcessHandle.current().pid() + ")";
        synchronized (TAKEN_HERE) {
            if (TAKEN_HERE.containsKey(file)) {
                throw new TakenException(TAKEN_HERE.get(file));
            }
            FileChannel channel = open(file, mode);
            try {
                if (!lock(channel)) {
                    throw new TakenException(signature(channel));
                }
                sign(channel, owner);
                var lock = new LockFile(file, channel);
                TAKEN_HERE.put(file, owner);
                return lock;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        }
    }

    /** Who has a lock, if anyone does. Makes no file, and keeps nobody from taking it. */
    public static Optional<String> owner(Path file) {
        synchronized (TAKEN_HERE) {
            try {
                Path real =
                        Objects.requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
                if (TAKEN_HERE.containsKey(real) || !Files.isRegularFile(real, LinkOption.NOFOLLOW_LINKS)) {
                    return Optional.ofNullable(TAKEN_HERE.get(real));
                }
                try (FileChannel channel = FileChannel.open(real)) {
                    return channel.tryLock(0, Long.MAX_VALUE, true) == null
                            ? Optional.of(signature(channel))
                            : Optional.empty();
                }
            } catch (AccessDeniedException e) {
                return Optional.of("perhaps an agent of another user");
            } catch (IOException e) {
                return Optional.empty();
            }
        }
    }

    /** Waits out the shared lock that {@link #owner} holds for an instant. */
    private static boolean lock(FileChannel channel) throws IOException {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            if (channel.tryLock() != null) {
                return true;
            }
            try (FileLock shared = channel.tryLock(0, Long.MAX_VALUE, true)) {
                if (shared == null) {
                    return false;
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        return false;
    }

    private static String signature(FileChannel channel) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(200);
        channel.read(bytes, 0);
        String text = new String(bytes.array(), 0, bytes.position(), StandardCharsets.UTF_8)
                .replaceAll("\\p{Cntrl}", " ")
                .strip();
        return text.isEmpty() ? "another agent" : text;
    }

    private static FileChannel open(Path file, String mode) throws IOException {
        try {
            Files.setPosixFilePermissions(Files.createFile(file), PosixFilePermissions.fromString(mode));
        } catch (FileAlreadyExistsException e) {
            LOG.trace("{} is there already", file, e);
        }
        // Without CREATE: in a shared folder, Linux refuses that on another user's file.
        return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }

    private static void sign(FileChannel channel, String owner) {
        try {
            channel.truncate(0).write(ByteBuffer.wrap(owner.getBytes(StandardCharsets.UTF_8)), 0);
        } catch (IOException e) {
            LOG.debug("A full disk does not stop a lock from holding", e);
        }
    }

    private static Object inode(Path file) throws IOException {
        return Objects.requireNonNullElse(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    }

    /** Whether others still run into it. systemd clears a user's files out of /dev/shm when the user logs out. */
    boolean inPlace() {
        try {
            return inode.equals(inode(file));
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {
        synchronized (TAKEN_HERE) {
            if (!channel.isOpen()) {
                return;
            }
            TAKEN_HERE.remove(file);
            try {
                channel.close();
            } catch (IOException e) {
                LOG.debug("Cannot close {}", file, e);
            }
        }
    }
}
