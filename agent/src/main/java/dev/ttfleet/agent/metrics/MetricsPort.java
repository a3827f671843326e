package dev.ttfleet.agent.metrics;

import dev.ttfleet.agent.host.HostMetrics;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.metrics.BoardSeries;
import dev.ttfleet.common.metrics.ProcessMeters;
import dev.ttfleet.common.metrics.Scrape;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Serves the agent's metrics with Prometheus's own server, since the agent discards its Vert.x whenever the link fails. */
public final class MetricsPort implements AutoCloseable {
    private final ProcessMeters process = new ProcessMeters();
    private final HTTPServer server;

    public MetricsPort(InetSocketAddress address, Supplier<CompletableFuture<HostMetrics>> figures) throws IOException {
        process.addSeries(
                () -> series(figures.get().orTimeout(5, TimeUnit.SECONDS).join()));
        try {
            server = HTTPServer.builder()
                    .hostname(address.getHostString())
                    .port(address.getPort())
                    .registry(process.withJvmMeters().getPrometheusRegistry())
                    .buildAndStart();
        } catch (IOException e) {
            process.close();
            throw new IOException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + " (--metrics): "
                            + e.getMessage(),
                    e);
        }
    }

    /** The names of these series differ from the coordinator's, so that a sum over both counts no board twice. */
    private static Scrape series(HostMetrics host) {
        var samples = new Scrape();
        samples.gauge(
                "ttfleet_agent_outbox_results",
                "Results that the coordinator has not acknowledged",
                Labels.EMPTY,
                host.outbox());
        samples.gauge(
                "ttfleet_agent_silence_seconds",
                "Time since the coordinator's last reply",
                Labels.EMPTY,
                Scrape.seconds(host.silence()));
        for (boolean running : List.of(true, false)) {
            samples.gauge(
                    "ttfleet_agent_attempts",
                    "Units and builds that the agent has taken",
                    Labels.of("state", running ? "running" : "held"),
                    host.attempts().stream()
                            .filter(it -> it.running() == running)
                            .count());
        }
        for (BoardStatus.Health health : BoardStatus.Health.values()) {
            samples.gauge(
                    "ttfleet_agent_boards",
                    "Boards by health",
                    Labels.of("health", Json.word(health)),
                    host.boards().stream().filter(it -> it.health() == health).count());
        }
        host.readings()
                .forEach(reading -> BoardSeries.write(
                        samples, "ttfleet_agent_board", Labels.of("board", reading.board()), reading));
        return samples;
    }

    @Override
    public void close() {
        server.close();
        process.close();
    }
}
