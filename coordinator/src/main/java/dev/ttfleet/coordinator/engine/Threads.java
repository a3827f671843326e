package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.thread.Daemons;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that work for the deciding one, so that git, rendering and long reads never hold it up. */
final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    /** A lookup may wait for a git remote, which must delay no other job. */
    private final ExecutorService lookups = Executors.newCachedThreadPool(Daemons.named("ttfleet-lookup"));

    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(3, Daemons.named("ttfleet-chore"));

    private final ExecutorService reads = Executors.newFixedThreadPool(16, Daemons.named("ttfleet-read"));

    Executor lookups() {
        return lookups;
    }

    Executor reads() {
        return reads;
    }

    void repeat(Runnable chore, Duration period) {
        var unused = chores.scheduleWithFixedDelay(() -> run(chore), 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void run(Runnable chore) {
        try {
            chore.run();
        } catch (RuntimeException e) {
            if (!chores.isShutdown()) {
                LOG.warn("Upkeep failed, and is tried again later: {}", e.toString());
            }
        }
    }

    /** Lets a short chore end, since it may be a notice on its way. */
    void stop(DecidingThread decider) {
        chores.shutdown();
        decider.close();
        lookups.shutdownNow();
        reads.shutdown();
        try {
            if (!chores.awaitTermination(2, TimeUnit.SECONDS)) {
                chores.shutdownNow();
                chores.awaitTermination(8, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
