package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.workspace.BuildFolder.Stage;
import dev.ttfleet.agent.workspace.BuildFolder.State;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who uses which build folder, and which may be given to another tree or evicted. Any thread may call. */
final class BuildFolders {
    private static final Logger LOG = LoggerFactory.getLogger(BuildFolders.class);

    /** A new tree is safe until the coordinator has had this many turns, and this much time, to ask for it. */
    private static final int TURNS_TO_ASK = 3;

    private static final Duration TIME_TO_ASK = Duration.ofSeconds(5);

    private static final class Use {
        int users;
        Instant last = Instant.EPOCH;
        int turnsLeft;
        Instant safeUntil = Instant.EPOCH;
    }

    /** A folder taken for a tree; {@code before} is what it held, if anything. */
    record Taken(BuildFolder folder, @Nullable State before) {}

    private final Path root;
    private final Trash trash;
    private final InstantSource clock;
    private final Map<BuildFolder, Use> folders = new LinkedHashMap<>();
    private Set<String> kept = Set.of();

    BuildFolders(Path root, Trash trash, InstantSource clock) {
        this.root = root;
        this.trash = trash;
        this.clock = clock;
    }

    /** Takes over what an earlier agent left. Its views go, as they may hold the edits of a unit that never ended. */
    synchronized void load(Unshared unshared) throws IOException {
        for (Path path : Folders.children(root)) {
            try {
                BuildFolder folder = BuildFolder.load(path);
                if (Files.exists(folder.viewsFolder())) {
                    folder.restore(unshared);
                }
                if (folder.state().stage() == Stage.SPOILED) {
                    throw new IOException("a unit changed its files");
                }
                trash.put(folder.viewsFolder());
                var use = new Use();
                use.last = Files.getLastModifiedTime(path.resolve("state.json")).toInstant();
                folders.put(folder, use);
            } catch (IOException | RuntimeException e) {
                LOG.info("Dropping the build folder {}: {}", path, e.getMessage());
                trash.put(path);
            }
        }
    }

    synchronized List<BuildFolder> all() {
        return List.copyOf(folders.keySet());
    }

    synchronized List<String> readyKeys() {
        return folders.keySet().stream()
                .map(BuildFolder::state)
                .filter(it -> it.stage() == Stage.READY)
                .flatMap(it -> it.keys().stream())
                .distinct()
                .toList();
    }

    synchronized void keep(Set<String> keys) {
        kept = Set.copyOf(keys);
        folders.values().forEach(use -> use.turnsLeft = Math.max(0, use.turnsLeft - 1));
    }

    /** The folder in which a tree is ready, to be released later. */
    synchronized Optional<BuildFolder> lease(String key) {
        Optional<BuildFolder> found = find(key, Stage.READY);
        found.ifPresent(folder -> useOf(folder).users++);
        return found;
    }

    synchronized List<BuildFolder> free(String lineage) {
        return folders.keySet().stream()
                .filter(it -> isFree(it) && it.state().lineage().equals(lineage))
                .toList();
    }

    /** The folder in which the tree is ready, or else the nearest free one, or else a new one. To be released later. */
    synchronized Taken take(String key, String lineage, Source source, ToIntFunction<BuildFolder> distance)
            throws InterruptedException {
        while (find(key, Stage.BUSY).isPresent()) {
            wait();
        }
        Optional<BuildFolder> ready = lease(key);
        if (ready.isPresent()) {
            return new Taken(ready.get(), ready.get().state());
        }
        BuildFolder folder =
                free(lineage).stream().min(Comparator.comparingInt(distance)).orElse(null);
        State before = folder == null ? null : folder.state();
        Path path = folder == null ? unusedPath() : folder.path;
        var busy = new State(
                path.toString(),
                Stage.BUSY,
                Set.of(key),
                lineage,
                source,
                Layout.PLAIN,
                before == null ? 0 : before.bytes());
        if (folder == null) {
            folder = new BuildFolder(path, busy);
            folders.put(folder, new Use());
        }
        folder.set(busy);
        useOf(folder).users++;
        return new Taken(folder, before);
    }

    /** Starts the time in which the coordinator can ask for the folder's tree. */
    synchronized void announce(BuildFolder folder) {
        Use use = useOf(folder);

        use.turnsLeft = TURNS_TO_ASK;
        use.safeUntil = clock.instant().plus(TIME_TO_ASK);
    }

    /** Ends that time: the coordinator knows of the tree, and says from now on whether to keep it. */
    synchronized void asked(BuildFolder folder) {
        useOf(folder).safeUntil = Instant.EPOCH;
    }

    synchronized void release(BuildFolder folder) {
        Use use = useOf(folder);
        use.users--;
        use.last = clock.instant();
        if (use.users == 0 && folder.state().stage() == Stage.SPOILED) {
            evict(folder);
        }
        notifyAll();
    }

    /** Evicts the free folder that has gone unused the longest. Returns it, if there was one. */
    synchronized Optional<BuildFolder> evictOldest() {
        Optional<BuildFolder> oldest =
                folders.keySet().stream().filter(this::isFree).min(Comparator.comparing(it -> useOf(it).last));
        oldest.ifPresent(this::evict);
        return oldest;
    }

    private void evict(BuildFolder folder) {
        folders.remove(folder);
        try {
            Files.deleteIfExists(folder.path.resolve("state.json"));
            trash.put(folder.path);
        } catch (IOException e) {
            LOG.warn("Cannot remove the build folder {}: {}", folder.path, e.toString());
        }
    }

    private boolean isFree(BuildFolder folder) {
        Use use = useOf(folder);
        boolean wanted = !Collections.disjoint(kept, folder.state().keys())
                || use.turnsLeft > 0
                || clock.instant().isBefore(use.safeUntil);
        return use.users == 0 && !(wanted && folder.state().stage() == Stage.READY);
    }

    private Optional<BuildFolder> find(String key, Stage stage) {
        return folders.keySet().stream()
                .filter(it -> it.state().stage() == stage && it.state().keys().contains(key))
                .findFirst();
    }

    private Use useOf(BuildFolder folder) {
        return Objects.requireNonNull(folders.get(folder));
    }

    private Path unusedPath() {
        for (int number = 1; ; number++) {
            Path path = root.resolve(Integer.toString(number));
            if (folders.keySet().stream().noneMatch(it -> it.path.equals(path)) && !Files.exists(path)) {
                return path;
            }
        }
    }
}
