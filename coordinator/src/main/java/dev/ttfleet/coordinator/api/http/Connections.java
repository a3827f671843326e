package dev.ttfleet.coordinator.api.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;

/**
 * Keeps connections from piling up. One is closed once it has been idle for too long, or is the longest idle when there
 * are too many. Only a request with a valid token counts as work, and a connection at work is never closed.
 */
public final class Connections {
    /**
     * How much is borne.
     *
     * @param stranger the time in which a new connection must show a valid token
     * @param idle the time between its requests from then on
     * @param body the time for which a request's body may stall
     */
    public record Limits(Duration stranger, Duration idle, Duration body, int most) {
        static final Limits USUAL =
                new Limits(Duration.ofSeconds(30), Duration.ofMinutes(5), Duration.ofMinutes(1), 4096);
    }

    private final Vertx vertx;
    private final Limits limits;

    /** Each one's timer, the longest idle first. */
    private final Map<HttpConnection, Long> idle = new LinkedHashMap<>();

    /** Each one's number of requests: the next may arrive before the end of the last is noted. */
    private final Map<HttpConnection, Integer> busy = new HashMap<>();

    Connections(Vertx vertx, Limits limits) {
        this.vertx = vertx;
        this.limits = limits;
    }

    Limits limits() {
        return limits;
    }

    synchronized void arrived(HttpConnection connection) {
        rest(connection, limits.stranger());
        connection.closeHandler(closed -> forget(connection));
        if (idle.size() + busy.size() > limits.most()) {
            HttpConnection longest = idle.keySet().iterator().next();
            forget(longest);
            longest.close();
        }
    }

    synchronized void began(HttpConnection connection) {
        if (wake(connection) || busy.containsKey(connection)) {
            busy.merge(connection, 1, Integer::sum);
        }
    }

    synchronized void ended(HttpConnection connection) {
        Integer requests = busy.remove(connection);
        if (requests != null && requests > 1) {
            busy.put(connection, requests - 1);
        } else if (requests != null) {
            rest(connection, limits.idle());
        }
    }

    synchronized void forget(HttpConnection connection) {
        wake(connection);
        busy.remove(connection);
    }

    private void rest(HttpConnection connection, Duration limit) {
        try {
            idle.put(connection, vertx.setTimer(limit.toMillis(), timer -> connection.close()));
        } catch (RejectedExecutionException expected) {
            // The port has closed, and the connection with it.
        }
    }

    private boolean wake(HttpConnection connection) {
        Long timer = idle.remove(connection);
        if (timer != null) {
            vertx.cancelTimer(timer);
        }
        return timer != null;
    }
}
