package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.codec.digest.DigestUtils;

/** A host's trees, all under {@code DATA/work}. Any thread may call. */
public final class Workspaces implements AutoCloseable {
    private static final Duration TIDY_EVERY = Duration.ofMinutes(5);
    private static final Duration TIDY_EVERY_WHEN_FULL = Duration.ofSeconds(5);

    private final Path data;
    private final Path root;
    private final InstantSource clock;
    private final HostMirrors mirrors;
    private final Reflinks reflinks;
    private final Trash trash;
    private final Unshared unshared;
    private final BuildFolders folders;
    private final BuildEviction eviction;
    private final ReadWriteLock mirrorsInUse = new ReentrantReadWriteLock();

    private final AtomicBoolean tidyQueued = new AtomicBoolean();
    private volatile Instant lastTidy = Instant.EPOCH;
    private final ExecutorService background = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.named("workspace-eviction"),
            new ThreadPoolExecutor.DiscardPolicy());

    /** Takes over the build folders of an earlier agent, and puts back any file that it left edited. */
    public Workspaces(Path data, Origin origin, Processes processes, AgentConfig.Disk limits, InstantSource clock)
            throws IOException {
        this.data = Files.createDirectories(data).toRealPath();
        this.root = Files.createDirectories(data.resolve("work")).toRealPath();
        this.clock = clock;
        this.mirrors = new HostMirrors(root.resolve("mirrors"), origin);
        this.reflinks = new Reflinks(processes);
        this.trash = new Trash(root.resolve("trash"), background);
        this.unshared = new Unshared(root.resolve("unshared"));
        this.folders =
                new BuildFolders(Files.createDirectories(root.resolve("builds")).toRealPath(), trash, clock);
        this.eviction = new BuildEviction(root, root.resolve("mirrors"), limits, folders, trash);
        folders.load(unshared);
    }

    /** The folder that everything here lies in. */
    public Path root() {
        return root;
    }

    /** A folder to prepare a tree in: the nearest warm one that nobody wants, or a new one. An interrupt stops it. */
    public BuildSite claim(Tree tree) throws IOException, InterruptedException {
        String key = tree.key();
        String lineage = lineageOf(tree);
        Checkout wanted = tree.source().checkout();
        var distances = new HashMap<Source, Integer>();
        mirrorsInUse.readLock().lockInterruptibly();
        try {
            if (wanted != null && !readyTrees().contains(key)) {
                // Before any folder is taken, so that a fetch that fails costs no build.
                mirrors.fetch(wanted);
                List<BuildFolder> free = folders.free(lineage);
                for (BuildFolder folder : free.size() > 1 ? free : List.<BuildFolder>of()) {
                    Source held = folder.state().source();
                    distances.put(held, mirrors.distance(Objects.requireNonNull(held.checkout()), wanted));
                }
            }
            return new BuildSite(
                    this,
                    folders.take(
                            key,
                            lineage,
                            tree.source(),
                            it -> distances.getOrDefault(it.state().source(), Integer.MAX_VALUE)),
                    tree);
        } finally {
            mirrorsInUse.readLock().unlock();
        }
    }

    /** Equal for trees that differ only in their commits. Another build command could be misled by what this one cached. */
    private static String lineageOf(Tree tree) {
        Source source = tree.source();
        Build build = tree.build();
        return DigestUtils.sha256Hex(Json.bytes(List.of(
                        source.checkout() != null
                                ? source.checkout().mirror()
                                : Objects.requireNonNull(source.hostPath()).path(),
                        Layout.rootName(source),
                        source.beside().keySet(),
                        build == null
                                ? List.of()
                                : List.of(build.command(), String.valueOf(build.fetch()), build.env()))))
                .substring(0, 24);
    }

    /** Holds the unit's tree for it, if that is ready. A board has one workspace at a time. */
    public Optional<Workspace> lease(Unit unit, String boardId) throws IOException {
        String key = unit.tree().key();
        String board = boardId.replace('/', '-');
        if (!Folders.children(tmpOf(board)).isEmpty()) {
            trash.put(tmpOf(board));
        }
        if (!tmpOf(board).toFile().isDirectory()) {
            Files.createDirectories(tmpOf(board));
        }
        return folders.lease(key).map(folder -> {
            folders.asked(folder);
            return new Workspace(this, folder, unit, board);
        });
    }

    /** Whether a tree's tt-metal opens every card, whatever it is told. Quick. */
    public boolean opensAllCards(String treeKey) {
        return folders.all().stream()
                .map(BuildFolder::state)
                .anyMatch(it -> it.keys().contains(treeKey) && it.layout().opensAllCards());
    }

    public List<String> readyTrees() {
        return folders.readyKeys();
    }

    /** Names the trees that the coordinator wants. Call it once for each of its replies. */
    public void keep(Set<String> treeKeys) {
        folders.keep(treeKeys);
        tidyEvery(TIDY_EVERY);
    }

    /** Says so if the disk is full, and then sets about making room. */
    public Optional<String> fullDisk() {
        Optional<String> reason = eviction.fullDisk();
        if (reason.isPresent()) {
            tidyEvery(TIDY_EVERY_WHEN_FULL);
        }
        return reason;
    }

    private void tidyEvery(Duration period) {
        if (lastTidy.plus(period).isBefore(clock.instant())) {
            tidySoon();
        }
    }

    void tidySoon() {
        lastTidy = clock.instant();
        if (tidyQueued.compareAndSet(false, true)) {
            background.execute(() -> {
                tidyQueued.set(false);
                eviction.tidy(mirrorsInUse.writeLock());
            });
        }
    }

    Path data() {
        return data;
    }

    Path tmpOf(String board) {
        return root.resolve("tmp").resolve(board);
    }

    HostMirrors mirrors() {
        return mirrors;
    }

    Checkouts checkouts(Source source) {
        return new Checkouts(mirrors, !source.lfsPointers());
    }

    Reflinks reflinks() {
        return reflinks;
    }

    Trash trash() {
        return trash;
    }

    Unshared unshared() {
        return unshared;
    }

    BuildFolders folders() {
        return folders;
    }

    @Override
    public void close() {
        background.shutdown();
        try {
            background.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
