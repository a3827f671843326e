package dev.ttfleet.coordinator.api;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Closes connections that show no valid token in time, so that they cannot pile up. */
final class Strangers {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Vertx vertx;
    private final Duration patience;
    private final Map<HttpConnection, Long> timers = new ConcurrentHashMap<>();

    Strangers(Vertx vertx, Duration patience) {
        this.vertx = vertx;
        this.patience = patience;
    }

    void arrived(HttpConnection connection) {
        timers.put(connection, vertx.setTimer(patience.toMillis(), timer -> connection.close()));
        connection.closeHandler(closed -> admitted(connection));
    }

    void admitted(HttpConnection connection) {
        Long timer = timers.remove(connection);
        if (timer != null) {
            vertx.cancelTimer(timer);
        }
    }
}
