package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.coordinator.api.Routes.Lane;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that answer requests: a pool for each lane. */
final class Workers implements AutoCloseable {
    private static final int MAX_WAITING = 1000;

    private final Map<Lane, ExecutorService> pools = new EnumMap<>(Lane.class);

    Workers() {
        for (Lane lane : Lane.values()) {
            pools.put(lane, pool(lane));
        }
    }

    /** Throws a 503 if the lane is full or closed. */
    void run(Lane lane, Runnable answer) {
        try {
            Objects.requireNonNull(pools.get(lane)).execute(answer);
        } catch (RejectedExecutionException e) {
            throw new HttpError(503, "the coordinator is stopping, or has too many requests waiting; try again");
        }
    }

    private static ExecutorService pool(Lane lane) {
        var pool = new ThreadPoolExecutor(
                lane.threads,
                lane.threads,
                20,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MAX_WAITING),
                Daemons.named("http-" + Json.word(lane)));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    @Override
    public void close() {
        pools.values().forEach(ExecutorService::shutdownNow);
    }
}
