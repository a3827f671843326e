package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** One place to build in, with its views and JIT caches. It keeps its path for life, because a build is full of absolute paths. */
final class BuildFolder {
    /** A search for changed files may take about this share of the time. */
    private static final int CHECK_PAUSE_FACTOR = 50;

    /** A search that takes less than this follows every unit. */
    private static final Duration CHEAP_CHECK = Duration.ofMillis(2);

    enum Stage {
        /** Being prepared. Found at start-up, it means that the agent died in mid-build. */
        BUSY,
        /** Holds an unfinished or failed build, which still makes the next one quick. */
        WARM,
        READY,
        /** Cannot be trusted. It is deleted once nothing uses it. */
        SPOILED
    }

    /** What is kept on disk. {@code path} tells when the data folder was moved, which no build survives. */
    record State(String path, Stage stage, String key, String lineage, Source source, Layout layout, long bytes) {
        State at(Stage next) {
            return new State(path, next, key, lineage, source, layout, bytes);
        }
    }

    final Path path;
    final Manifest manifest;

    /** In-place edits hold it for writing; whatever reads the folder's own files holds it for reading. */
    final ReadWriteLock contents = new ReentrantReadWriteLock(true);

    /** The boards whose views are whole. */
    final Set<String> views = ConcurrentHashMap.newKeySet();

    /** The tests that have filled a JIT cache here, each as a hash of the cache's name and the test. */
    final Set<Integer> warmed = ConcurrentHashMap.newKeySet();

    private volatile State state;
    private volatile long nextCheck = System.nanoTime();

    BuildFolder(Path path, State state) {
        this.path = path;
        this.state = state;
        this.manifest = new Manifest(path.resolve("manifest"), top());
    }

    static BuildFolder load(Path path) throws IOException {
        State state = Json.read(Files.readAllBytes(path.resolve("state.json")), State.class);
        if (!path.toString().equals(state.path()) || state.stage() == Stage.SPOILED) {
            throw new IOException("it was moved or spoiled");
        }
        return new BuildFolder(path, state);
    }

    State state() {
        return state;
    }

    /** Changes the state in memory alone, for a caller that holds a lock and saves later. */
    void set(State next) {
        state = next;
    }

    synchronized void save() throws IOException {
        AtomicFile.writeDurably(path.resolve("state.json"), Json.bytes(state));
    }

    /** Holds the root and the checkouts beside it. */
    Path top() {
        return path.resolve("src");
    }

    Path viewsFolder() {
        return path.resolve("views");
    }

    Path cachesFolder() {
        return path.resolve("jit");
    }

    Path journal() {
        return path.resolve("undo.json");
    }

    boolean checkIsDue() {
        return !views.isEmpty() && System.nanoTime() - nextCheck >= 0;
    }

    /** Spoils the folder if a file that views share has changed. Returns those files. */
    List<String> check(Unshared unshared) throws IOException {
        long began = System.nanoTime();
        List<String> changed = manifest.changed(unshared.of(state.lineage()));
        long took = System.nanoTime() - began;
        nextCheck = began + (took < CHEAP_CHECK.toNanos() ? 0 : took * CHECK_PAUSE_FACTOR);
        if (!changed.isEmpty()) {
            set(state.at(Stage.SPOILED));
            unshared.add(state.lineage(), changed);
            save();
        }
        return changed;
    }
}
