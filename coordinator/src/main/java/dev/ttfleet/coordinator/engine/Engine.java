package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Journal;
import dev.ttfleet.coordinator.store.NoticeTable;
import dev.ttfleet.coordinator.store.Readers;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The {@link Core} at work: passes each request to the deciding thread, or to one that reads beside it. */
public final class Engine implements Desk, AutoCloseable {

    private static final Duration REPORT_PERIOD = Duration.ofSeconds(1);
    private static final Duration NOTICE_PERIOD = Duration.ofMillis(500);
    private static final Duration EVICTION_PERIOD = Duration.ofMinutes(10);

    private final Plans plans;
    private final Database database;
    private final Readers readers;
    private final Threads threads = new Threads();
    private final DecidingThread decider;
    private final Lookups lookups;
    private final @Nullable Notices notices;

    private Engine(
            Path data, JobKinds kinds, Sources sources, Watcher watcher, @Nullable Webhook webhook, SteadyClock clock) {
        this.plans = new Plans(kinds);
        this.database = Database.open(databaseIn(data));
        this.readers = new Readers(databaseIn(data));
        var store = new Store(database);
        this.notices = webhook == null ? null : new Notices(new NoticeTable(store), webhook);
        List<Watcher> watchers = notices == null ? List.of(watcher) : List.of(watcher, notices);
        this.decider = new DecidingThread(
                store,
                clock,
                now -> new Core(store, kinds, new SecureRandom(), now, clock::onWall, watchers),
                this::lookUp);
        this.lookups = new Lookups(sources, decider);
    }

    /** Returns once the stored jobs are loaded. */
    public static Engine start(Path data, JobKinds kinds, Sources sources, Retention retention) {
        return start(data, kinds, sources, retention, new Watcher() {}, null);
    }

    /** The same, with someone to tell of its events. */
    public static Engine start(
            Path data,
            JobKinds kinds,
            Sources sources,
            Retention retention,
            Watcher watcher,
            @Nullable Webhook webhook) {
        return start(data, kinds, sources, retention, watcher, webhook, SteadyClock.SYSTEM);
    }

    static Engine start(
            Path data,
            JobKinds kinds,
            Sources sources,
            Retention retention,
            Watcher watcher,
            @Nullable Webhook webhook,
            SteadyClock clock) {
        var engine = new Engine(data, kinds, sources, watcher, webhook, clock);
        engine.decider.start();
        engine.threads.repeat(
                new ReportKeeper(engine.decider, engine.readers, data.resolve("reports"))::refresh, REPORT_PERIOD);
        engine.threads.repeat(
                new Eviction(engine.decider, engine.readers, sources, data, retention)::run, EVICTION_PERIOD);
        Notices notices = engine.notices;
        if (notices != null) {
            engine.threads.repeat(() -> notices.deliver(engine.decider, clock), NOTICE_PERIOD);
        }
        return engine;
    }

    public CompletableFuture<Census> census() {
        return decider.read(Core::census);
    }

    public static Path databaseIn(Path data) {
        return data.resolve("ttfleet.db");
    }

    @Override
    public CompletableFuture<SyncReply> sync(SyncRequest request) {
        return later((core, now, reply) -> core.sync(request, reply::complete, now));
    }

    @Override
    public CompletableFuture<JobStatus> submit(JobOrder order) {
        return order.inherits()
                ? CompletableFuture.supplyAsync(() -> new Inheritance(decider, readers).submit(order), threads.reads())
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
    public CompletableFuture<Rendering> report(String id, String format) {
        return decider.read((core, now) -> Reports.of(core, id, readers, now).in(format));
    }

    @Override
    public CompletableFuture<Optional<Report>> liveReport(String id) {
        return decider.read((core, now) -> core.jobs().report(id));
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
    public CompletableFuture<Recalled> recall(String id) {
        return recall(id, Journal::replay);
    }

    @Override
    public CompletableFuture<Recalled> recallFirst(String id, int entries) {
        return recall(id, (journal, planner) -> journal.replayFirst(entries, planner));
    }

    private CompletableFuture<Recalled> recall(String id, BiConsumer<Journal, Planner> feeding) {
        return read(id, (store, job) -> {
            JobTable.Ordered ordered = store.jobs().ordered(job);
            Planner planner = plans.start(ordered).planner();
            feeding.accept(store.journal(job), planner);
            return new Recalled(ordered.order(), planner);
        });
    }

    private <T> CompletableFuture<T> read(String id, BiFunction<Store, JobId, T> reading) {
        return decider.read((core, now) -> core.jobs().idOf(id))
                .thenApplyAsync(job -> readers.read(store -> reading.apply(store, job)), threads.reads());
    }

    @Override
    public CompletableFuture<List<BoardView>> boards() {
        return decider.read((core, now) -> core.operators().boards());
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

    @Override
    public CompletableFuture<Optional<byte[]>> readOnHost(String root, String path) {
        return later((core, now, answer) -> core.reads().ask(root, path, answer, now));
    }

    /** A request that the core answers when it can, which may be after its batch. */
    private interface Deferred<T> {
        void start(Core core, Instant now, CompletableFuture<T> answer);
    }

    private <T> CompletableFuture<T> later(Deferred<T> request) {
        var answer = new CompletableFuture<T>();
        return decider.call((core, now) -> {
                    request.start(core, now, answer);
                    return true;
                })
                .thenCompose(started -> answer);
    }

    private void lookUp(Core.Question question) {
        threads.lookups().execute(() -> lookups.answer(question));
    }

    @Override
    public void close() {
        threads.stop(decider);
        readers.close();
        database.close();
    }
}
