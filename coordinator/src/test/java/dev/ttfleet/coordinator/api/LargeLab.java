package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.engine.Engine;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.metrics.CensusSeries;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.JobTable;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.store.Store;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The real engine, store and routes, with a history of jobs, and a sweep that keeps a fleet of {@link BusyHost}s at work. */
final class LargeLab implements AutoCloseable {
    private static final int POSITIONS = 100;
    private static final int HEAD_START = 8;
    private static final int UNIT_SECONDS = 10;

    private final Path logs;
    private final GitSources sources;
    private final Engine engine;
    private final Listener listener = new Listener(token -> Optional.of(new Caller("ada", Role.ADMIN, token)));
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(work -> {
// A reply that the engine holds when it closes never comes.
var thread = new Thread(work);
thread.setDaemon(true);
return thread;
});
    private final List<BusyHost> hosts;
    final String url;
    final String sweep;
    private int second;

    LargeLab(Path data, int hostCount, int jobs, int points) throws IOException {
        logs = data.resolve("logs");
        sources = GitSources.open(
                data.resolve("mirrors"), (root, path) -> CompletableFuture.completedFuture(Optional.empty()));
        JobOrder order = new Intake(Kinds.all(), sources).order(jobFile(data.resolve("op"), points), "large", "ada");
        storeEnded(data, order, jobs);
        engine = Engine.start(data, Kinds.all(), sources, Retention.DEFAULT);
        new JobRoutes(engine, Kinds.all(), sources, logs).addTo(listener.routes());
        new BoardRoutes(engine, new Versions()).addTo(listener.routes());
        new LogRoutes(engine, logs).addTo(listener.routes());
        PageRoutes.addTo(listener.routes());
        url = "http://127.0.0.1:" + listener.listen("127.0.0.1", 0, null);
        sweep = engine.submit(order).join().id();
        hosts = IntStream.range(0, hostCount).mapToObj(BusyHost::new).toList();
        for (int turn = 0; turn < HEAD_START; turn++) {
            sync(1);
        }
        var unused = clock.scheduleAtFixedRate(() -> sync(UNIT_SECONDS), 0, 1, TimeUnit.SECONDS);
    }

    private static byte[] jobFile(Path op, int points) throws IOException {
        Files.createDirectories(op);
        Files.writeString(op.resolve("compute.cpp"), "#define NOP_COUNT 0\n#define NOP_THREAD 0\n#define NOP_POS 0\n");
        var git = Git.in(op);
        git.run("init", "-b", "main");
        git.run("add", ".");
        git.run("-c", "user.name=ttfleet", "-c", "user.email=ttfleet@localhost", "commit", "-m", "Add a kernel");
        return """
                kind: sweep
                source: {repo: '%s', ref: main}
                test: {command: 'true', runs: 1}
                sweep: {counts: 0-%d, hooks: manual, actors: {math: {file: compute.cpp, positions: %s}}}
                """.formatted(
                        op,
                        points / POSITIONS,
                        IntStream.range(0, POSITIONS).mapToObj(n -> "p" + n).toList())
                .getBytes(StandardCharsets.UTF_8);
    }

    private static void storeEnded(Path data, JobOrder order, int jobs) {
        try (Database database = Database.open(Engine.databaseIn(data))) {
            var store = new Store(database);
            var random = new Random(1);
            var small = new JobOrder(order.kind(), order.name(), order.user(), "", "{}", order.boards(), null, false);
            for (int n = 0; n < jobs; n++) {
                JobId id = store.jobs().nextId(random);
                var status = new JobStatus(
                        id.text(),
                        "sweep",
                        "nightly-" + n,
                        "ada",
                        JobState.FINISHED,
                        "Nothing reproduced in 2,000 points.",
                        "nothing-reproduced",
                        0,
                        Instant.now(),
                        Instant.now(),
                        new Progress(2000, 2000, "points", "", List.of()),
                        null,
                        0,
                        1,
                        Map.of(),
                        null,
                        0);
                store.jobs().add(id, new JobTable.Ordered(small, 0), status);
                store.jobs().update(status);
                store.jobs().close(id);
            }
            store.commit();
        }
    }

    /** One host in so many ends its units. */
    private void sync(int oneIn) {
        second++;
        IntStream.range(0, hosts.size())
                .mapToObj(n -> hosts.get(n).sync(engine, (n + second) % oneIn == 0))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Gives some point that has run a log of this size, and returns its id. */
    String pointWithLog(long bytes) throws IOException {
        AttemptView attempt = engine.attemptsOfUnit(sweep, "math:p", 1).join().get(0);
        Path log = logs.resolve(LogId.ofAttempt(attempt.id()).path());
        String line =
                "2026-01-31T09:30:00.123Z 2026-01-31 09:30:00.123 | info     |           Metal | Enabling program cache on device 0\n";
        Files.createDirectories(log.getParent());
        try (BufferedWriter out = Files.newBufferedWriter(log)) {
            for (long written = 0; written < bytes; written += line.length()) {
                out.write(line);
            }
        }
        return attempt.unit().split("/", -1)[0];
    }

    String scrape() {
        return CensusSeries.of(engine.census().join());
    }

    @Override
    public void close() {
        clock.shutdownNow();
        listener.close();
        engine.close();
        sources.close();
    }
}
