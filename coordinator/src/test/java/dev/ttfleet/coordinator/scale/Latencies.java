package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times HTTP routes, to their last byte. The first call of each loads classes, and is kept apart. */
final class Latencies {
    private final Server server;
    private final Map<String, List<Double>> millis = new HashMap<>();
    private double slowestFirst;

    Latencies(Server server) {
        this.server = server;
    }

    void get(String path) throws IOException {
        long began = System.nanoTime();
        try (InputStream reply = server.stream(path.equals("/metrics") ? path : "/api/v1" + path)) {
            reply.transferTo(OutputStream.nullOutputStream());
        }
        note(path, began);
    }

    /** A wait's polls are timed too, or they would hide the stalls that they meet. */
    JobStatus status(String job) throws IOException {
        long began = System.nanoTime();
        byte[] reply = server.bytes("/api/v1" + job);
        note(job, began);
        return Json.read(reply, JobStatus.class);
    }

    private void note(String path, long began) {
        double took = (System.nanoTime() - began) / 1e6;
        if (millis.putIfAbsent(path, new ArrayList<>()) == null) {
            slowestFirst = Math.max(slowestFirst, took);
        } else {
            millis.get(path).add(took);
        }
    }

    /** For a later period, in which the routes that were called here count from their first call. */
    Latencies afresh() {
        var next = new Latencies(server);
        millis.keySet().forEach(path -> next.millis.put(path, new ArrayList<>()));
        return next;
    }

    double slowestFirst() {
        return slowestFirst;
    }

    /** The median of the slowest of some routes. */
    double median(Collection<String> paths) {
        return paths.stream()
                .map(this::sorted)
                .mapToDouble(times -> times.get(times.size() / 2))
                .max()
                .orElseThrow();
    }

    double slowest(Collection<String> paths) {
        return paths.stream()
                .map(this::sorted)
                .mapToDouble(times -> times.get(times.size() - 1))
                .max()
                .orElseThrow();
    }

    String describe(Collection<String> paths) {
        return String.format(Locale.ROOT, "%.0f ms; %.0f ms", median(paths), slowest(paths));
    }

    private List<Double> sorted(String path) {
        return millis.get(path).stream().sorted().toList();
    }
}
