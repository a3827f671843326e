package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.http.Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times HTTP routes, to their last byte. The first call of each loads classes, and does not count. */
final class Latencies {
    private final Server server;
    private final Map<String, List<Double>> millis = new HashMap<>();

    Latencies(Server server) {
        this.server = server;
    }

    void get(String path) throws IOException {
        long began = System.nanoTime();
        try (InputStream reply = server.stream(path.equals("/metrics") ? path : "/api/v1" + path)) {
            reply.transferTo(OutputStream.nullOutputStream());
        }
        if (millis.putIfAbsent(path, new ArrayList<>()) != null) {
            millis.get(path).add((System.nanoTime() - began) / 1e6);
        }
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
