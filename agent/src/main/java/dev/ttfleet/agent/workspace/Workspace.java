package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.workspace.BuildFolder.Stage;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Sha256;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where one unit runs: its board's view or the build folder, with the unit's edits made. For one thread. */
public final class Workspace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);
    private static final int MAX_WARMED = 10_000;

    private final Workspaces host;
    private final BuildFolder folder;
    private final Unit unit;
    private final String board;
    private final boolean inView;
    private final Path top;
    private final Path root;
    private @Nullable Lock held;
    private @Nullable Edits edits;
    private @Nullable Slate slate;
    private boolean newView;
    private List<String> changed = List.of();

    Workspace(Workspaces host, BuildFolder folder, Unit unit, String board) {
        this.host = host;
        this.folder = folder;
        this.unit = unit;
        this.board = board;
        this.inView = unit.trial().workspace() == Trial.Workspace.VIEW
                && (writes() || unit.tree().source().hostPath() != null);
        this.top = inView ? folder.viewsFolder().resolve(board) : folder.top();
        this.root = top.resolve(Layout.rootName(unit.tree().source()));
    }

    /** A baseline that asks for binaries counts, since it must be compiled under the same paths as its points. */
    private boolean writes() {
        Trial trial = unit.trial();
        return !unit.edits().isEmpty()
                || trial.prepare() != null
                || trial.capture().products().namesFiles()
                || trial.capture().binaries()
                || trial.capture().kernels();
    }

    /** Whether {@link #enter} may have to wait for other units. */
    public boolean mayWait() {
        return !inView || !folder.views.contains(board);
    }

    /** Waits for its turn, makes the view if need be, and edits. An interrupt stops it. */
    public void enter() throws IOException, InterruptedException {
        if (!inView) {
            Lock lock = writes() ? folder.contents.writeLock() : folder.contents.readLock();
            lock.lockInterruptibly();
            held = lock;
        } else if (!folder.views.contains(board)) {
            makeView();
        }
        if (spoiled().isPresent() || unit.edits().isEmpty()) {
            return;
        }
        try {
            Edits planned = new Edits(unit.edits(), root, top);
            if (!inView) {
                host.unshared()
                        .add(
                                folder.state().lineage(),
                                planned.files().stream()
                                        .map(folder.manifest::nameOf)
                                        .toList());
                planned.journalTo(folder.journal());
            }
            edits = planned;
            planned.apply();
        } catch (RefusedPathException e) {
            throw e;
        } catch (IOException e) {
            // An earlier test may have replaced the file in this view.
            folder.views.remove(board);
            throw e;
        }
    }

    private void makeView() throws IOException, InterruptedException {
        Lock lock = folder.contents.readLock();
        lock.lockInterruptibly();
        try {
            changed = folder.check(host.unshared());
            if (changed.isEmpty()) {
                host.trash().put(top);
                host.views()
                        .make(
                                folder.manifest,
                                folder.top(),
                                top,
                                host.unshared().of(folder.state().lineage()));
                folder.views.add(board);
                newView = true;
            }
        } finally {
            lock.unlock();
        }
    }

    public Path root() {
        return root;
    }

    /** Readies the files that the unit's products name. Call it once, after {@link #enter}. */
    public Slate slate() throws IOException {
        Products products = unit.trial().capture().products();
        var begun = new Slate(root, top, products);
        if (products.namesFiles()) {
            slate = begun;
            begun.begin(folder.manifest, folder.top());
        }
        return begun;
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
                        + Sha256.hex(Json.bytes(List.of(trial.command(), trial.dir(), trial.env(), trial.dispatch())))
                                .substring(0, 8)
                : "";
        return folder.cachesFolder().resolve((inView ? board + "-view" : board) + test);
    }

    /** Private to this board, and emptied whenever the board turns to another tree. */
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
                unit.trial().dispatch(),
                unit.trial().capture().kernels());
    }

    /** Puts the edited files back and looks for changes to shared ones. Ask {@link #spoiled} afterwards. */
    public void leave() throws IOException {
        undo();
        Lock lock = folder.contents.readLock();
        if ((newView || folder.checkIsDue()) && spoiled().isEmpty() && lock.tryLock()) {
            try {
                changed = folder.check(host.unshared());
            } finally {
                lock.unlock();
            }
        }
    }

    /** Why the build was dropped, if it was. Nothing that ran in it meanwhile can be trusted. */
    public Optional<String> spoiled() {
        if (folder.state().stage() != Stage.SPOILED) {
            return Optional.empty();
        }
        String which = changed.isEmpty()
                ? ""
                : " (" + String.join(", ", changed.subList(0, Math.min(3, changed.size())))
                        + (changed.size() > 3 ? ", ...)" : ")");
        return Optional.of("a test changed files that the boards share" + which
                + "; the tree is built again, and each board gets its own copy of them");
    }

    private void undo() {
        Edits made = edits;
        Slate begun = slate;
        edits = null;
        slate = null;
        try {
            if (begun != null) {
                begun.restore();
            }
            if (made != null) {
                made.undo();
            }
        } catch (IOException e) {
            LOG.warn("Cannot put back the edited files in {}: {}", root, e.toString());
            folder.views.remove(board);
            if (!inView) {
                folder.set(folder.state().at(Stage.SPOILED));
            }
        }
    }

    @Override
    public void close() {
        undo();
        if (held != null) {
            held.unlock();
        }
        host.folders().release(folder);
    }
}
