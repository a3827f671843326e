package dev.ttfleet.agent.board;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An exclusive lock that ends with its process. The file says who has it, and is never deleted. */
public final class LockFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LockFile.class);
    /** Closing any handle of a file drops all of the process's locks on it, so a second taker must not even open it. */
    private static final Map<Path, String> TAKEN_HERE = new HashMap<>();

    private final Path file;
    private final FileChannel channel;
    private final Object inode;

    /** Someone else has the lock; the message says who. */
    public static final class TakenException extends IOException {
        private static final long serialVersionUID = 1L;

        TakenException(String owner) {
            super(
                    owner.isBlank()
                            ? "another agent"
                            : owner.replaceAll("\\p{Cntrl}", " ").strip());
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
                if (channel.tryLock() == null) {
                    ByteBuffer text = ByteBuffer.allocate(200);
                    channel.read(text, 0);
                    throw new TakenException(new String(text.array(), 0, text.position(), StandardCharsets.UTF_8));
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
