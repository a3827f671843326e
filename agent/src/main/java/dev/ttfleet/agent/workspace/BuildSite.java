package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.workspace.BuildFolder.Stage;
import dev.ttfleet.agent.workspace.BuildFolder.State;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A build folder while one tree is prepared in it. Closed without {@link #seal}, the folder stays warm but serves no unit. */
public final class BuildSite implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BuildSite.class);

    private final Workspaces host;
    private final BuildFolders.Taken taken;
    private final BuildFolder folder;
    private final Source source;
    private final boolean readyAlready;

    BuildSite(Workspaces host, BuildFolders.Taken taken, Source source) {
        this.host = host;
        this.taken = taken;
        this.folder = taken.folder();
        this.source = source;
        this.readyAlready = folder.state().stage() != Stage.BUSY;
    }

    /** Whether the tree was ready, so that nothing is left to do. */
    public boolean readyAlready() {
        return readyAlready;
    }

    /** What the folder held before, if it is warm. */
    public Optional<Source> before() {
        return Optional.ofNullable(taken.before()).map(State::source);
    }

    /** Whether an agent died while building here, so that a failure may be due to half-written files. */
    public boolean suspect() {
        return taken.interrupted();
    }

    public Path root() {
        return folder.top().resolve(Layout.rootName(source));
    }

    public Path tmp() {
        return folder.path.resolve("tmp");
    }

    /** Throws away what makes the folder warm. */
    public void wipe() throws IOException {
        host.trash().put(folder.top());
    }

    /** Brings the sources up to date. An interrupt stops it. */
    public void checkOut() throws IOException, InterruptedException {
        folder.save();
        folder.views.clear();
        folder.warmed.clear();
        for (Path stale : List.of(folder.viewsFolder(), folder.cachesFolder(), tmp())) {
            host.trash().put(stale);
        }
        Files.createDirectories(tmp());
        if (source.checkout() != null) {
            host.checkouts().update(root(), source.checkout());
        } else {
            Path original = Path.of(Objects.requireNonNull(source.hostPath()).path());
            HostCopy.update(original, source.metalRoot(), root(), host.data());
        }
        for (Map.Entry<String, Checkout> beside : source.beside().entrySet()) {
            Path place = folder.top().resolve(beside.getKey()).normalize();
            if (!folder.top().equals(place.getParent())) {
                throw new IOException("source.beside." + beside.getKey() + " is not a plain folder name");
            }
            host.checkouts().update(place, beside.getValue());
        }
        dependencies().prepare(before().map(Source::dependencies).orElse(List.of()));
    }

    public Dependencies dependencies() {
        return new Dependencies(host.mirrors(), root(), tmp().resolve("ttfleet-gitconfig"), source.dependencies());
    }

    /** Records what the build left, and makes the tree ready. */
    public void seal() throws IOException {
        Layout layout = Layout.of(root(), source.metalRoot());
        long bytes = folder.manifest.write(Layout.outputRoots(root(), source.metalRoot()));
        host.trash().put(tmp());
        State busy = folder.state();
        folder.set(new State(busy.path(), Stage.READY, busy.key(), busy.lineage(), source, layout, bytes));
        folder.save();
    }

    @Override
    public void close() {
        if (folder.state().stage() == Stage.BUSY) {
            folder.set(folder.state().at(Stage.WARM));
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
