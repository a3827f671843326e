package dev.ttfleet.agent.workspace;

import com.google.common.collect.Iterables;
import dev.ttfleet.agent.workspace.BuildFolder.Stage;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where one unit runs: its board's view or the build folder, with the unit's edits made. For one thread. */
public final class Workspace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);
    private static final int MAX_WARMED = 10_000;
    private static final int OWN_CACHES_A_BOARD = 16;

    private final Workspaces host;
    private final BuildFolder folder;
    private final Unit unit;
    private final String board;
    private final boolean inView;
    private final Path top;
    private final Path root;
    private @Nullable Lock held;
    private boolean alone;
    private int restorations;

    Workspace(Workspaces host, BuildFolder folder, Unit unit, String board) {
        this.host = host;
        this.folder = folder;
        this.unit = unit;
        this.board = board;
        this.inView = unit.trial().workspace() == Trial.Workspace.VIEW;
        this.top = inView ? folder.viewsFolder().resolve(board) : folder.top();
        this.root = top.resolve(Layout.rootName(unit.tree().source()));
    }

    /** Waits for its turn, undoes what earlier units did, and edits. An interrupt stops it. */
    public void enter() throws IOException, InterruptedException {
        alone = !inView || folder.alone.contains(unit.trial().command());
        Lock lock = alone ? folder.contents.writeLock() : folder.contents.readLock();
        lock.lockInterruptibly();
        held = lock;
        restorations = folder.restorations();
        if (isSpoiled()) {
            return;
        }
        // It tells the next agent that units have run here.
        Files.createDirectories(folder.viewsFolder());
        if (inView) {
            restoreView();
        } else {
            // Their links would outlast the files that this unit replaces.
            folder.views.clear();
        }
        var edits = new Edits(unit.edits(), root, top);
        for (Path file : inView ? Set.<Path>of() : edits.files()) {
            folder.originals.keep(file);
        }
        edits.apply();
        if (!jitCache().equals(boardCache())) {
            makeOwnCache();
        }
    }

    /** A suite makes one for each of its tests, so the board's least recently used ones go. */
    private void makeOwnCache() throws IOException {
        Path cache = jitCache();
        if (!Files.isDirectory(cache)) {
            folder.warmed.remove(testHash());
        }
        Files.setLastModifiedTime(Files.createDirectories(cache), FileTime.from(Instant.now()));
        List<Path> others = Folders.children(Objects.requireNonNull(cache.getParent())).stream()
                .filter(it -> !it.equals(cache)
                        && it.toString().matches(Pattern.quote(boardCache().toString()) + "-\\p{XDigit}{8}"))
                .sorted(Comparator.comparingLong(it -> -it.toFile().lastModified()))
                .toList();
        for (Path old : Iterables.skip(others, OWN_CACHES_A_BOARD - 1)) {
            host.trash().put(old);
        }
    }

    private void restoreView() throws IOException {
        View view = folder.views.remove(board);
        try {
            if (view != null) {
                view.restore();
            }
        } catch (IOException e) {
            LOG.info("Making {} anew, as it cannot be restored: {}", top, e.toString());
            view = null;
        }
        if (view == null) {
            host.trash().put(top);
            view = new View(folder.manifest, folder.top(), top, host.reflinks());
            view.restore();
        }
        folder.views.put(board, view);
    }

    /** Whether the build was dropped, so that nothing may run. */
    public boolean isSpoiled() {
        return folder.state().stage() == Stage.SPOILED;
    }

    /** Whether {@link #leave} is known to void the result already. */
    public boolean isDisturbed() {
        return isSpoiled() || (!alone && folder.restorations() != restorations);
    }

    public Path root() {
        return root;
    }

    /** Readies the files that the unit's products name. Call it once, after {@link #enter}. */
    public OutputArea outputArea() throws IOException {
        var outputArea = new OutputArea(root, top, unit.trial().capture().products());
        for (Path file : outputArea.present()) {
            if (!inView) {
                folder.originals.keep(file);
            }
            // A run is likely to write it, and must not do so through a hard link.
            Path copy = tmp().resolve("ttfleet-copy");
            View.copy(file, copy);
            Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING, LinkOption.NOFOLLOW_LINKS);
        }
        return outputArea;
    }

    /** The root in the build folder, which a virtualenv or an editable install still points to. */
    public Path buildRoot() {
        return folder.top().resolve(root.getFileName());
    }

    /** A folder of the tree, which must really lie inside it. */
    public Path folder(String relative) throws IOException {
        if (relative.isEmpty()) {
            return root;
        }
        Path path = root.resolve(relative).normalize();
        if (!Files.isDirectory(path) || !path.toRealPath().startsWith(top)) {
            throw new RefusedPathException("test.dir " + relative + " is not a folder inside the tree");
        }
        return path;
    }

    /** The unit's own tt-metal, if the tree holds one. */
    public Optional<Path> metal() {
        return Optional.ofNullable(folder.state().layout().metal())
                .map(it -> root.resolve(it).normalize());
    }

    /** Whether the tree's UMD is too old to read PCI addresses in {@code TT_VISIBLE_DEVICES}. */
    public boolean needsNodeNumbers() {
        return folder.state().layout().oldUmd();
    }

    /** Private to this board and this tree, and also to this test if its compiled kernels are to be read. */
    public Path jitCache() {
        Trial trial = unit.trial();
        String test = trial.capture().binaries() || trial.capture().kernels()
                ? "-"
                        + DigestUtils.sha256Hex(Json.bytes(List.of(
                                        trial.command(), trial.dir(), trial.env(), trial.dispatch(), trial.tests())))
                                .substring(0, 8)
                : "";
        return Path.of(boardCache() + test);
    }

    private Path boardCache() {
        return folder.cachesFolder().resolve(inView ? board + "-view" : board);
    }

    /** Private to this board, and empty when the unit starts. */
    public Path tmp() {
        return host.tmpOf(board);
    }

    /** Where Python may keep bytecode that it would otherwise write into a user's tree. */
    public Path bytecode() {
        return folder.cachesFolder().resolve("python");
    }

    /** Whether this test has yet to run with this JIT cache. */
    public boolean cold() {
        return !folder.warmed.contains(testHash());
    }

    public void markWarm() {
        if (folder.warmed.size() > MAX_WARMED) {
            folder.warmed.clear();
        }
        folder.warmed.add(testHash());
    }

    private int testHash() {
        return Objects.hash(
                board,
                inView,
                unit.trial().command(),
                unit.trial().env(),
                unit.trial().tests(),
                unit.trial().dispatch(),
                unit.trial().capture().kernels());
    }

    /** Undoes what was done to the build folder. Says why the unit's result is void, if it is. */
    public Optional<String> leave() {
        Lock lock = held;
        if (lock == null) {
            return Optional.empty();
        }
        held = null;
        try {
            List<String> lost = folder.restore(host.unshared());
            if (isSpoiled()) {
                String which = lost.isEmpty()
                        ? ""
                        : " (" + String.join(", ", lost.subList(0, Math.min(3, lost.size())))
                                + (lost.size() > 3 ? ", ...)" : ")");
                return Optional.of("a test changed files that the boards share" + which
                        + "; the tree is built again, and each board gets its own copy of them");
            }
            if (alone || folder.restorations() == restorations) {
                return Optional.empty();
            }
            folder.alone.add(unit.trial().command());
            return Optional.of("a test wrote into the build folder, " + folder.top()
                    + ", while this one ran; it runs again with that folder to itself");
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        leave();
        host.folders().release(folder);
    }
}
