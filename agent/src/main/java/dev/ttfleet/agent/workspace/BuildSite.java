package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.workspace.BuildFolder.Stage;
import dev.ttfleet.agent.workspace.BuildFolder.State;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A build folder while one tree is prepared in it. Closed without {@link #seal}, the folder serves no unit. */
public final class BuildSite implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BuildSite.class);

    private final Workspaces host;
    private final BuildFolders.Taken taken;
    private final BuildFolder folder;
    private final Tree tree;
    private final Source source;
    private final boolean readyAlready;
    private boolean warm;
    private boolean whole;

    BuildSite(Workspaces host, BuildFolders.Taken taken, Tree tree) {
        this.host = host;
        this.taken = taken;
        this.folder = taken.folder();
        this.tree = tree;
        this.source = tree.source();
        this.warm = taken.before() != null && (tree.build() == null || tree.mayBeWarm());
        this.readyAlready = folder.state().stage() != Stage.BUSY;
    }

    /** Whether the tree was ready, so that nothing is left to do. */
    public boolean readyAlready() {
        return readyAlready;
    }

    /** What the folder held before, if it is warm. */
    public Optional<Source> before() {
        return Optional.ofNullable(taken.before()).filter(it -> warm).map(State::source);
    }

    /** Says whether the last command ended by itself. One that was cut short may leave half a file that passes for a whole one. */
    public void endedByItself(boolean did) {
        whole = did;
    }

    public Path root() {
        return folder.top().resolve(Layout.rootName(source));
    }

    public Path tmp() {
        return folder.path.resolve("tmp");
    }

    /** Makes the next {@link #checkOut} start from nothing. */
    public void startOver() {
        warm = false;
    }

    /** Brings the sources up to date. An interrupt stops it. */
    public void checkOut() throws IOException, InterruptedException {
        whole = false;
        folder.save();
        if (!warm) {
            host.trash().put(folder.top());
        }
        folder.views.clear();
        folder.alone.clear();
        folder.warmed.clear();
        for (Path stale : List.of(folder.viewsFolder(), folder.cachesFolder(), folder.sparesFolder(), tmp())) {
            host.trash().put(stale);
        }
        Files.createDirectories(tmp());
        if (source.checkout() != null) {
            host.checkouts(source).update(root(), source.checkout());
        } else {
            Path original = Path.of(Objects.requireNonNull(source.hostPath()).path());
            HostCopy.update(original, source.metalRoot(), root(), host.data());
        }
        for (Map.Entry<String, Checkout> beside : source.beside().entrySet()) {
            Path place = folder.top().resolve(beside.getKey()).normalize();
            if (!folder.top().equals(place.getParent())) {
                throw new IOException("source.beside." + beside.getKey() + " is not a plain folder name");
            }
            host.checkouts(source).update(place, beside.getValue());
        }
        dependencies().prepare(before().map(Source::dependencies).orElse(List.of()));
    }

    public Dependencies dependencies() {
        return new Dependencies(host.mirrors(), root(), tmp().resolve("ttfleet-gitconfig"), source.dependencies());
    }

    /** Records what the build left, and makes the tree ready. */
    public void seal() throws IOException {
        Layout layout = Layout.of(root(), source.metalRoot());
        State busy = folder.state();
        long bytes = folder.manifest.write(host.unshared().of(busy.lineage()));
        folder.originals.keepUnshared();
        host.trash().put(tmp());
        Set<String> keys = warm
                ? busy.keys()
                : Set.copyOf(List.of(
                        tree.withIncremental(false).key(),
                        tree.withIncremental(true).key()));
        folder.set(new State(busy.path(), Stage.READY, keys, busy.lineage(), source, layout, bytes));
        folder.save();
    }

    @Override
    public void close() {
        if (folder.state().stage() == Stage.BUSY) {
            folder.set(folder.state().at(whole ? Stage.WARM : Stage.SPOILED));
            try {
                folder.save();
            } catch (IOException e) {
                LOG.warn("Cannot record the state of {}: {}", folder.path, e.toString());
            }
        } else {
            host.folders().announce(folder);
        }
        host.folders().release(folder);
        host.tidySoon();
    }
}
