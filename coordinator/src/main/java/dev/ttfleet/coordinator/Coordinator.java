package dev.ttfleet.coordinator;

import dev.ttfleet.common.metrics.ProcessMeters;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.coordinator.access.Access;
import dev.ttfleet.coordinator.api.HttpApi;
import dev.ttfleet.coordinator.backup.Restore;
import dev.ttfleet.coordinator.engine.Engine;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.link.Hub;
import dev.ttfleet.coordinator.metrics.CensusSeries;
import dev.ttfleet.coordinator.metrics.WorkMeters;
import dev.ttfleet.coordinator.slurm.SlurmHosts;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.DataLock;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Drafts;
import dev.ttfleet.coordinator.store.Integrity;
import dev.ttfleet.coordinator.store.PatchCache;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.store.StoreException;
import dev.ttfleet.coordinator.upkeep.Notices;
import dev.ttfleet.coordinator.upkeep.Upkeep;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running coordinator. Its parts stop in the reverse of the order in which they started. */
public final class Coordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final CompletableFuture<Engine> started = new CompletableFuture<>();
    private String url = "";

    private Coordinator() {}

    /**
     * Returns once it serves users and agents. The HTTP port opens last, so that an answer from it means ready.
     *
     * @throws IOException with a message for the operator; nothing is left running
     */
    public static Coordinator start(CoordinatorOptions options) throws IOException {
        var coordinator = new Coordinator();
        try {
            coordinator.assemble(options);
            return coordinator;
        } catch (StoreException e) {
            coordinator.close();
            throw new IOException(e.getMessage(), e);
        } catch (IOException | RuntimeException e) {
            coordinator.close();
            throw e;
        }
    }

    private void assemble(CoordinatorOptions options) throws IOException {
        Path data = options.data();
        var layout = new DataLayout(data);
        own(DataLock.take(data));
        Restore.refuseUnfinished(data);
        Integrity.require(layout.database());
        Drafts.clear(layout.logs());
        Drafts.clear(layout.mirrors());
        Access access = own(Access.open(data, options.listening()));
        // The engine reads through the sources, which read the hosts' trees through the engine.

        GitSources sources = own(GitSources.open(
                layout.mirrors(), (root, path) -> started.thenCompose(it -> it.readOnHost(root, path))));
        JobKinds kinds = Kinds.all();
        ProcessMeters meters = own(new ProcessMeters());
        var work = new WorkMeters(meters.registry(), kinds.names());
        PatchCache patches = own(new PatchCache(Database.open(layout.database()), work::patchSought));
        // The hub and the replay of a large job each take seconds. No agent can call the hub until the HTTP port is
        // open.
        var joining =
                new FutureTask<>(() -> Hub.start(data, access, request -> engine().sync(request), meters.registry()));
        new Thread(joining, "hub-start").start();
        Engine engine;
        Hub hub;
        Upkeep upkeep;
        try {
            engine = own(Engine.start(
                    layout,
                    kinds,
                    sources.with(
                            patches,
                            keys -> Store.reading(
                                    layout, store -> store.carryover().read(keys))),
                    store -> options.webhook() == null ? List.of(work) : List.of(work, new Notices(store.notices())),
                    SteadyClock.SYSTEM));
            upkeep = own(
                    Upkeep.start(engine, layout, sources, options.retention(), options.webhook(), SteadyClock.SYSTEM));
            started.complete(engine);
        } finally {
            hub = own(joined(joining));
        }
        meters.addSeries(() -> CensusSeries.of(engine.census().join()));
        url = own(new HttpApi(access, hub, engine, engine, kinds, sources, patches, layout))
                .withMetrics(meters::scrape)
                .listen(options.port());
        if (options.slurm() != null) {
            var hosts = new SlurmHosts(options.slurm(), System.getenv(), access.tokens(), url);
            upkeep.repeat(
                    () -> hosts.adjust(
                            engine.lacksBoards().join(), engine.hosts().join(), SteadyClock.SYSTEM.instant()),
                    Duration.ofSeconds(5));
        }
    }

    private static Hub joined(Future<Hub> joining) throws IOException {
        try {
            return joining.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(String.valueOf(e.getCause()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while starting", e);
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** Where clients and agents reach it, with no closing slash. */
    public String url() {
        return url;
    }

    Engine engine() {
        return started.join();
    }

    /** Safe to repeat. Agents keep what they hold until it is back. */
    @Override
    public synchronized void close() {
        while (!parts.isEmpty()) {
            AutoCloseable part = parts.pop();
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("{} did not stop cleanly", part.getClass().getSimpleName(), e);
            }
        }
    }
}
