package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.HostView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.JobSearch;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Store;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@link EngineCore} at work: passes each request to the deciding thread, or to one that reads beside it. */
public final class Engine implements JobService, BoardService, AutoCloseable {
    private final Database database;
    private final DataLayout data;
    private final JobKinds kinds;
    private final DecidingThread decider;
    private final Lookups lookups;

    /** A lookup may wait for a git remote, which must delay no other job. */
    private final ExecutorService lookupThreads = Executors.newCachedThreadPool(Daemons.named("ttfleet-lookup"));

    private final ExecutorService readThreads = Executors.newFixedThreadPool(16, Daemons.named("ttfleet-read"));

    private Engine(
            DataLayout data,
            JobKinds kinds,
            Sources sources,
            Function<Store, List<Watcher>> watching,
            SteadyClock clock) {
        this.database = Database.open(data.database());
        this.data = data;
        this.kinds = kinds;
        var store = new Store(database);
        List<Watcher> watchers = watching.apply(store);
        this.decider = new DecidingThread(
                store,
                clock,
                now -> new EngineCore(store, kinds, new SecureRandom(), now, clock::onWall, watchers),
                this::lookUp);
        this.lookups = new Lookups(sources, decider);
    }

    /** Returns once the stored jobs are loaded. A watcher may write to the store, in the transaction of its event. */
    public static Engine start(
            DataLayout data,
            JobKinds kinds,
            Sources sources,
            Function<Store, List<Watcher>> watching,
            SteadyClock clock) {
        var engine = new Engine(data, kinds, sources, watching, clock);
        engine.decider.start();
        return engine;
    }

    /** For upkeep, which works beside the engine and gives it short steps. */
    public DecidingThread decider() {
        return decider;
    }

    public CompletableFuture<Census> census() {
        return decider.read(EngineCore::census);
    }

    public CompletableFuture<SyncReply> sync(SyncRequest request) {
        return later((core, now, reply) -> core.sync(request, reply::complete, now));
    }

    @Override
    public CompletableFuture<JobStatus> submit(JobOrder order) {
        return order.inherits()
                ? read(
                                Objects.requireNonNull(order.parent()),
                                (store, parent) -> Admissions.draft(
                                        kinds,
                                        new JobTable.Ordered(
                                                order,
                                                store.jobs().ordered(parent).seed()),
                                        store.journal(parent)))
                        .thenCompose(
                                draft -> decider.call((core, now) -> core.jobs().submit(draft, now)))
                : decider.call((core, now) -> core.jobs().submit(order, now));
    }

    @Override
    public CompletableFuture<List<JobStatus>> jobs(int limit) {
        return decider.read((core, now) -> core.jobs().newest(limit, now));
    }

    @Override
    public CompletableFuture<List<JobStatus>> openJobs() {
        return decider.read((core, now) -> core.jobs().open(now));
    }

    @Override
    public CompletableFuture<JobStatus> job(String id) {
        return decider.read((core, now) -> core.jobs().status(id, now));
    }

    @Override
    public CompletableFuture<String> lastJobOf(String user) {
        return decider.read((core, now) -> core.store()
                .jobs()
                .lastOf(user)
                .orElseThrow(() -> new NotFoundException("no job has been submitted with this token yet")));
    }

    @Override
    public CompletableFuture<JobStatus> cancel(String id) {
        return decider.call((core, now) -> core.jobs().cancel(id, now));
    }

    @Override
    public CompletableFuture<JobStatus> pause(String id) {
        return decider.call((core, now) -> core.jobs().pause(id, now));
    }

    @Override
    public CompletableFuture<JobStatus> resume(String id) {
        return decider.call((core, now) -> core.jobs().resume(id, now));
    }

    @Override
    public CompletableFuture<Snapshot> snapshot(String id) {
        return decider.read((core, now) ->
                new Snapshot(core.jobs().status(id, now), core.jobs().report(id).orElse(null)));
    }

    @Override
    public CompletableFuture<List<AttemptView>> attempts(String id, long after, int limit) {
        return read(id, (store, job) -> store.attempts().page(job, after, limit));
    }

    @Override
    public CompletableFuture<List<AttemptView>> attemptsOfUnit(String id, String key, int limit) {
        return read(id, (store, job) -> store.attempts().ofUnit(job, key, limit));
    }

    @Override
    public CompletableFuture<List<AttemptView>> failedBuilds(String id, int limit) {
        return read(id, (store, job) -> store.attempts().failedBuilds(job, limit));
    }

    @Override
    public CompletableFuture<List<JobStatus>> search(JobSearch search, int limit) {
        return CompletableFuture.supplyAsync(
                        () -> Store.reading(data, store -> store.jobs().search(search, limit)), readThreads)
                .thenCompose(found -> decider.read((core, now) ->
                        found.stream().map(it -> core.jobs().current(it, now)).toList()));
    }

    @Override
    public CompletableFuture<Stored> stored(String id) {
        return read(id, (store, job) -> {
            JobTable.Ordered ordered = store.jobs().ordered(job);
            return new Stored(
                    ordered.order(),
                    ordered.seed(),
                    start -> Store.reading(data, again -> again.journal(job).answers(start)));
        });
    }

    private <T> CompletableFuture<T> read(String id, BiFunction<Store, JobId, T> reading) {
        return decider.read((core, now) -> core.jobs().idOf(id))
                .thenApplyAsync(job -> Store.reading(data, store -> reading.apply(store, job)), readThreads);
    }

    @Override
    public CompletableFuture<List<BoardView>> boards() {
        return decider.read((core, now) -> core.operators().boards());
    }

    @Override
    public CompletableFuture<List<HostView>> hosts() {
        return decider.read((core, now) -> core.operators().hosts());
    }

    /** Whether some job could use more boards than the fleet has for it. */
    public CompletableFuture<Boolean> lacksBoards() {
        return decider.read((core, now) -> core.jobs().live().stream()
                .anyMatch(job -> job.isActive() && job.demand().lacksBoards()));
    }

    @Override
    public CompletableFuture<BoardView> drain(String board, boolean drained) {
        return decider.call((core, now) -> core.operators().drain(board, drained));
    }

    @Override
    public CompletableFuture<BoardView> reset(String board) {
        return decider.call((core, now) -> core.operators().reset(board));
    }

    @Override
    public CompletableFuture<BoardView> reserve(String board, String user, Duration length) {
        return decider.call((core, now) -> core.reservations().reserve(board, user, length, now));
    }

    @Override
    public CompletableFuture<BoardView> release(String board, @Nullable String user) {
        return decider.call((core, now) -> core.reservations().release(board, user));
    }

    /** Reads a file of a tree that only the hosts have. Fails with {@link dev.ttfleet.coordinator.job.SourceException}. */
    public CompletableFuture<Optional<byte[]>> readOnHost(String root, String path) {
        return later((core, now, answer) -> core.reads().ask(root, path, answer, now));
    }

    /** A request that the core answers when it can, which may be after its batch. */
    private interface Deferred<T> {
        void start(EngineCore core, Instant now, CompletableFuture<T> answer);
    }

    private <T> CompletableFuture<T> later(Deferred<T> request) {
        var answer = new CompletableFuture<T>();
        return decider.call((core, now) -> {
                    request.start(core, now, answer);
                    return true;
                })
                .thenCompose(started -> answer);
    }

    private void lookUp(EngineCore.Question question) {
        lookupThreads.execute(() -> lookups.answer(question));
    }

    @Override
    public void close() {
        decider.close();
        lookupThreads.shutdownNow();
        readThreads.shutdown();

        database.close();
    }
}
