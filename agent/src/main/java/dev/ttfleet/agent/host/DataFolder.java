package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.discovery.LockFile;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An agent's data folder, which no other agent may use at the same time. */
public final class DataFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);

    private static final String LOCK = "agent.lock";

    private final Path path;
    private final LockFile lock;
    private final AgentIdentity identity;

    private DataFolder(Path path, LockFile lock, AgentIdentity identity) {
        this.path = path;
        this.lock = lock;
        this.identity = identity;
    }

    /** Takes the folder, making it if need be, and begins a new incarnation. */
    public static DataFolder open(Path folder, String host, Instant now) throws IOException {
        Path path = Files.createDirectories(folder).toRealPath();
        LockFile lock;
        try {
            lock = LockFile.take(path, LOCK, "rw-------", host);
        } catch (LockFile.TakenException e) {
            throw new IOException(path + " is in use by " + e.getMessage() + "; give each agent its own --data", e);
        }
        try {
            Path state = path.resolve("state");
            for (Path file : Folders.children(state)) {
                if (file.toString().endsWith(".tmp")) {
                    Files.delete(file);
                }
            }
            return new DataFolder(path, lock, nextIdentity(state.resolve("identity.json"), host, now));
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    /** The agent that is using a folder, if one is. It is not disturbed. */
    public static Optional<String> user(Path folder) {
        return LockFile.owner(folder.resolve(LOCK));
    }

    private static AgentIdentity nextIdentity(Path file, String host, Instant now) throws IOException {
        AgentIdentity last;
        try {
            last = Files.exists(file) ? Json.read(Files.readAllBytes(file), AgentIdentity.class) : null;
        } catch (UncheckedIOException e) {
            throw new IOException(file + " is damaged; delete it, and the agent joins as a new one", e);
        }
        // The clock keeps it rising where the file could not be written, or was restored from a backup.
        var next = last == null
                ? new AgentIdentity(host, UUID.randomUUID().toString(), now.toEpochMilli())
                : new AgentIdentity(host, last.agent(), Math.max(last.incarnation() + 1, now.toEpochMilli()));
        try {
            AtomicFile.writeDurably(file, Json.bytes(next));
        } catch (IOException e) {
            if (last == null) {
                throw e;
            }
            // On a full disk the agent must still start: to hand in its results, to evict, and to say why it idles.
            LOG.warn("Cannot write {}: {}", file, e.getMessage());
        }
        return next;
    }

    public Path path() {
        return path;
    }

    AgentIdentity identity() {
        return identity;
    }

    Path journal() {
        return path.resolve("state/journal");
    }

    @Override
    public void close() {
        lock.close();
    }
}
