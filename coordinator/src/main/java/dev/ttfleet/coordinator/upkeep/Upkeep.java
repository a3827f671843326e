package dev.ttfleet.coordinator.upkeep;

import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.coordinator.engine.Engine;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.report.ReportFiles;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats each chore on a thread of its own. Close it before the engine. */
public final class Upkeep implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(4, Daemons.named("ttfleet-upkeep"));

    private Upkeep() {}

    public static Upkeep start(
            Engine engine,
            DataLayout data,
            Sources sources,
            Retention retention,
            @Nullable Webhook webhook,
            InstantSource steady) {
        var upkeep = new Upkeep();
        upkeep.repeat(new ReportWriter(engine, new ReportFiles(data))::refresh, Duration.ofSeconds(1));
        upkeep.repeat(new Eviction(engine.decider(), sources, data, retention)::run, Duration.ofMinutes(10));
        if (webhook != null) {
            var notices = new NoticeSender(webhook);
            upkeep.repeat(() -> notices.deliver(engine.decider(), steady), Duration.ofMillis(500));
        }
        return upkeep;
    }

    public void repeat(Runnable chore, Duration period) {
        var unused = threads.scheduleWithFixedDelay(() -> run(chore), 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void run(Runnable chore) {
        try {
            chore.run();
        } catch (RuntimeException e) {
            if (!threads.isShutdown()) {
                LOG.warn("Upkeep failed, and is tried again later: {}", e.toString());
            }
        }
    }

    /** Lets a short chore end, since it may be a notice on its way. */
    @Override
    public void close() {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(2, TimeUnit.SECONDS)) {
                threads.shutdownNow();
                threads.awaitTermination(8, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
