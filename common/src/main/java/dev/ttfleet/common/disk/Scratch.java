package dev.ttfleet.common.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** A temporary folder. One that a killed process left is deleted when the next of its kind is made beside it. */
public final class Scratch implements AutoCloseable {
    private static final String LOCK = "scratch.lock";

    /** A process loses its lock when it closes any descriptor of the file, so it must never open a held one again. */
    private static final Set<Path> HELD = new HashSet<>();

    private final Path path;
    private final FileChannel lock;

    private Scratch(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** In the system's folder for temporary files. */
    public static Scratch open(String prefix) throws IOException {
        return open(Path.of(System.getProperty("java.io.tmpdir")), prefix);
    }

    public static synchronized Scratch open(Path parent, String prefix) throws IOException {
        try (DirectoryStream<Path> earlier = Files.newDirectoryStream(parent.toRealPath(), prefix + "[0-9]*")) {
            earlier.forEach(Scratch::deleteIfAbandoned);
        }
        Path path = Files.createTempDirectory(parent.toRealPath(), prefix);
        // It gets its name only once it is locked.
        Path draft = path.resolve(LOCK + ".tmp");
        FileChannel lock = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(draft, path.resolve(LOCK), StandardCopyOption.ATOMIC_MOVE);
        HELD.add(path);
        Stream.of(path, path.resolve(LOCK)).forEach(it -> it.toFile().deleteOnExit());
        return new Scratch(path, lock);
    }

    private static void deleteIfAbandoned(Path folder) {
        if (HELD.contains(folder)) {
            return;
        }
        try (FileChannel lock =
                FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (lock.tryLock() != null) {
                Folders.delete(folder);
            }
        } catch (IOException anotherUsers) {
            // It is not this process's to delete.
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        synchronized (Scratch.class) {
            HELD.remove(path);
            lock.close();
            Folders.delete(path);
        }
    }
}
