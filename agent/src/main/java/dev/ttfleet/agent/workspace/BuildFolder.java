package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One place to build in, with its views and JIT caches. It keeps its path for life, because a build is full of absolute paths. */
final class BuildFolder {
    private static final Logger LOG = LoggerFactory.getLogger(BuildFolder.class);

    enum Stage {
        /** Being prepared. Found at start-up, it means that the agent died in mid-build. */
        BUSY,
        /** Holds a build that failed by itself, which still makes the next one quick. */
        WARM,
        READY,
        /** Cannot be trusted. It is deleted once nothing uses it. */
        SPOILED
    }

    /**
     * What is kept on disk.
     *
     * @param path tells when the data folder was moved, which no build survives
     * @param keys of the trees that it serves: a clean build is as good as an incremental one
     */
    record State(String path, Stage stage, Set<String> keys, String lineage, Source source, Layout layout, long bytes) {
        State at(Stage next) {
            return new State(path, next, keys, lineage, source, layout, bytes);
        }
    }

    final Path path;
    final Manifest manifest;
    final Originals originals;

    /** A unit that may change the folder's own files holds it for writing, and any other for reading. */
    final ReadWriteLock contents = new ReentrantReadWriteLock(true);

    /** By board. */
    final Map<String, View> views = new ConcurrentHashMap<>();

    /** The tests that have filled a JIT cache here, each as a hash of the cache's name and the test. */
    final Set<Integer> warmed = ConcurrentHashMap.newKeySet();

    /** The commands that ran while something wrote into the folder itself. Each has it alone from then on. */
    final Set<String> alone = ConcurrentHashMap.newKeySet();

    private volatile State state;
    private volatile int restorations;

    BuildFolder(Path path, State state) {
        this.path = path;
        this.state = state;
        this.manifest = new Manifest(path.resolve("manifest"), top());
        this.originals = new Originals(manifest, top(), sparesFolder());
    }

    static BuildFolder load(Path path) throws IOException {
        State state = Json.read(Files.readAllBytes(path.resolve("state.json")), State.class);
        if (!path.toString().equals(state.path())
                || state.keys().isEmpty()
                || state.stage() == Stage.BUSY
                || state.stage() == Stage.SPOILED) {
            throw new IOException("it was moved, or what it holds is not known");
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

    Path sparesFolder() {
        return path.resolve("spares");
    }

    /** How often {@link #restore} has found something amiss. */
    int restorations() {
        return restorations;
    }

    /** Undoes what units did to the folder itself. Returns the files that it could not put back, which spoil it. */
    synchronized List<String> restore(Unshared unshared) {
        if (state.stage() != Stage.READY) {
            return List.of();
        }
        try {
            Originals.Damage damage = originals.restore();
            if (damage.touched()) {
                restorations = restorations + 1;
            }
            if (!damage.lost().isEmpty()) {
                set(state.at(Stage.SPOILED));
                unshared.add(state.lineage(), damage.lost());
                save();
            }
            return damage.lost();
        } catch (IOException e) {
            LOG.warn("Cannot restore {}: {}", top(), e.toString());
            set(state.at(Stage.SPOILED));
            return List.of();
        }
    }
}
