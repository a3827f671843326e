package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.LogEviction;
import dev.ttfleet.coordinator.store.NoticeTable;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.web.HtmlReport;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Core} at work: its thread, and the threads that do git, rendering and eviction for it. */
public final class Engine implements Desk, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Duration REPORT_PERIOD = Duration.ofSeconds(1);
    private static final Duration NOTICE_PERIOD = Duration.ofMillis(500);
    private static final Duration EVICTION_PERIOD = Duration.ofMinutes(10);

    private final Path data;
    private final Plans plans;
    private final Sources sources;
    private final Database database;
    private final Store store;
    private final DecidingThread decider;
    private final @Nullable Notices notices;
    private final ExecutorService lookups = Executors.newFixedThreadPool(4, daemon("ttfleet-lookup"));
    private final ExecutorService renderers = Executors.newFixedThreadPool(2, daemon("ttfleet-render"));
    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(3, daemon("ttfleet-chore"));

    private Engine(Path data, JobKinds kinds, Sources sources, Watcher watcher, @Nullable Webhook webhook) {
        this.data = data;
        this.plans = new Plans(kinds);
        this.sources = sources;
        this.database = Database.open(databaseIn(data));
        this.store = new Store(database);
        this.notices = webhook == null ? null : new Notices(new NoticeTable(store), webhook);
        List<Watcher> watchers = notices == null ? List.of(watcher) : List.of(watcher, notices);
        this.decider = new DecidingThread(
                store, now -> new Core(store, kinds, new SecureRandom(), now, watchers), this::lookUp);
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
        var engine = new Engine(data, kinds, sources, watcher, webhook);
        engine.decider.start();
        engine.repeat(new ReportKeeper(engine.decider, data.resolve("reports"))::refresh, REPORT_PERIOD);
        engine.repeat(() -> engine.evict(retention), EVICTION_PERIOD);
        Notices notices = engine.notices;
        if (notices != null) {
            engine.repeat(() -> notices.deliver(engine.decider, Instant.now()), NOTICE_PERIOD);
        }
        return engine;
    }

    public CompletableFuture<Census> census() {
        return decider.call(Core::census);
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
        return decider.call((core, now) -> core.jobs().submit(order, now));
    }

    @Override
    public CompletableFuture<List<JobStatus>> jobs(int limit) {
        return decider.call((core, now) -> core.jobs().newest(limit, now));
    }

    @Override
    public CompletableFuture<List<JobStatus>> openJobs() {
        return decider.call((core, now) -> core.jobs().open(now));
    }

    @Override
    public CompletableFuture<JobStatus> job(String id) {
        return decider.call((core, now) -> core.jobs().status(id, now));
    }

    @Override
    public CompletableFuture<String> lastJobOf(String user) {
        return decider.call((core, now) -> store.jobs()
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
    public CompletableFuture<byte[]> report(String id, String format) {
        return decider.call((core, now) -> rendering(core, id, format, now)).thenApplyAsync(Supplier::get, renderers);
    }

    private Supplier<byte[]> rendering(Core core, String id, String format, Instant now) {
        JobStatus job = core.jobs().status(id, now);
        if (format.equals(HtmlReport.FORMAT) && job.reportFiles().containsKey(HtmlReport.SOURCE)) {
            Supplier<byte[]> json = rendering(core, id, HtmlReport.SOURCE, now);
            return () -> HtmlReport.of(job, json.get());
        }
        if (!job.reportFiles().containsKey(format)) {
            throw new NotFoundException("job " + job.id() + " has no report as " + format + "; it has "
                    + String.join(", ", job.reportFiles().keySet()));
        }
        Optional<Jobs.Snapshot> snapshot = core.jobs().snapshot(id, now);
        if (snapshot.isPresent()) {
            return () -> ReportKeeper.render(snapshot.get(), format);
        }
        byte[] stored = store.jobs()
                .gzippedReport(core.jobs().idOf(id), format)
                .orElseThrow(() -> new NotFoundException("job " + job.id() + " has no report: " + job.message()));
        return () -> ReportKeeper.gunzip(stored);
    }

    @Override
    public CompletableFuture<List<AttemptView>> attempts(String id, long after, int limit) {
        return decider.call((core, now) -> store.attempts().page(core.jobs().idOf(id), after, limit));
    }

    @Override
    public CompletableFuture<List<AttemptView>> attemptsOfUnit(String id, String key, int limit) {
        return decider.call((core, now) -> store.attempts().ofUnit(core.jobs().idOf(id), key, limit));
    }

    @Override
    public CompletableFuture<Recalled> recall(String id) {
        return decider.call((core, now) -> core.jobs().idOf(id))
                .thenApplyAsync(
                        job -> {
                            try (Database own = Database.open(databaseIn(data))) {
                                var reader = new Store(own);
                                JobTable.Ordered ordered = reader.jobs().ordered(job);
                                Planner planner = plans.start(ordered).planner();
                                reader.journal().replay(job, planner);
                                return new Recalled(ordered.order(), planner);
                            }
                        },
                        renderers);
    }

    @Override
    public CompletableFuture<List<BoardView>> boards() {
        return decider.call((core, now) -> core.operators().boards());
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
        lookups.execute(() -> {
            BiConsumer<Core, Instant> outcome;
            try {
                String json = Json.text(question.lookup().question().apply(sources));
                outcome = (core, now) -> core.answer(question, json, now);
            } catch (RuntimeException e) {
                if (lookups.isShutdown()) {
                    return;
                }
                boolean expected = e instanceof SourceException || e instanceof BadInputException;
                LOG.warn(
                        "Job {} could not look up {}: {}",
                        question.job(),
                        question.lookup().key(),
                        e.getMessage(),
                        expected ? null : e);
                outcome = (core, now) ->
                        core.cannotAnswer(question, expected ? String.valueOf(e.getMessage()) : e.toString(), now);
            }
            decider.change(outcome);
        });
    }

    private void evict(Retention retention) {
        try {
            while (true) {
                List<String> old = decider.call(
                                (core, now) -> store.jobs().closedBefore(now.minus(retention.keepJobs()), 1))
                        .join();
                if (old.isEmpty()) {
                    break;
                }
                // The files go first: a job without them is evicted next time, but files without a job never would be.
                Folders.delete(data.resolve("logs/jobs").resolve(old.get(0)));
                Folders.delete(data.resolve("reports").resolve(old.get(0)));
                decider.change((core, now) -> store.jobs().delete(old.get(0)));
            }
            List<JobStatus> live =
                    decider.call((core, now) -> core.jobs().notClosed(now)).join();
            LogEviction.apply(
                    data.resolve("logs"),
                    retention.logBytes(),
                    live.stream().map(JobStatus::id).collect(Collectors.toSet()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void repeat(Runnable chore, Duration period) {
        var unused = chores.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
                    } catch (RuntimeException e) {
                        if (!chores.isShutdown()) {
                            LOG.warn("Upkeep failed, and is tried again later: {}", e.toString());
                        }
                    }
                },
                0,
                period.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private static ThreadFactory daemon(String name) {
        return work -> {
            var thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    @Override
    public void close() {
        chores.shutdown();
        decider.close();
        lookups.shutdownNow();
        renderers.shutdown();
        try {
            chores.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        database.close();
    }
}
