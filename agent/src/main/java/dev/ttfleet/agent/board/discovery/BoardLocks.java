package dev.ttfleet.agent.board.discovery;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * An agent's claim on its boards, one lock for each serial. The files are in {@code dev/shm}, which every user can
 * write to and which containers that share cards must share anyway, for the user-mode driver's own locks.
 */
public final class BoardLocks implements Claims, AutoCloseable {
    private static final Pattern NAME = Pattern.compile("ttfleet-(\\p{XDigit}+)\\.lock");

    private final Path folder;
    private final String agent;
    private final Map<String, LockFile> held = new HashMap<>();
    private boolean closed;

    public BoardLocks(Path systemRoot, String agent) {
        this.folder = systemRoot.resolve("dev/shm");
        this.agent = agent;
    }

    /**
     * Takes the locks of a reset group, or none that it does not have already: two agents with half a group each could
     * never reset it.
     *
     * @return by serial, why this agent does not have a lock
     */
    @Override
    public synchronized Map<String, String> take(Collection<String> serials) {
        var taken = new HashMap<String, LockFile>();
        for (String serial : new TreeSet<>(serials)) {
            LockFile lock = held.get(serial);
            if (lock != null && !lock.inPlace()) {
                lock.close();
                held.remove(serial);
            }
            try {
                if (closed) {
                    throw new IOException("the agent is stopping");
                }
                if (!held.containsKey(serial)) {
                    taken.put(serial, LockFile.take(folder, "ttfleet-" + serial + ".lock", "rw-rw-rw-", agent));
                }
            } catch (IOException e) {
                taken.values().forEach(LockFile::close);
                String why = e instanceof LockFile.TakenException
                        ? takenBy(String.valueOf(e.getMessage()), serial)
                        : "cannot take the lock of board " + serial + " in " + folder + ": " + e;
                return serials.stream()
                        .distinct()
                        .filter(it -> !held.containsKey(it))
                        .collect(Collectors.toMap(it -> it, it -> why));
            }
        }
        held.putAll(taken);
        return Map.of();
    }

    /** Another agent may start a test at any moment, and an old driver does not even show another user's. */
    @Override
    public boolean mayOpenAll() {
        return elsewhere().isEmpty();
    }

    /** By serial, who else has a lock. Takes none, and makes no file. */
    public synchronized Map<String, String> elsewhere() {
        var owners = new TreeMap<String, String>();
        for (String name : SystemFiles.names(folder)) {
            Matcher lock = NAME.matcher(name);
            if (lock.matches() && !held.containsKey(lock.group(1))) {
                LockFile.owner(folder.resolve(name))
                        .ifPresent(owner -> owners.put(lock.group(1), takenBy(owner, lock.group(1))));
            }
        }
        return owners;
    }

    private static String takenBy(String owner, String serial) {
        return owner + " has the lock of board " + serial;
    }

    @Override
    public synchronized void close() {
        closed = true;
        held.values().forEach(LockFile::close);
        held.clear();
    }
}
