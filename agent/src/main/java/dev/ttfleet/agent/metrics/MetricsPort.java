package dev.ttfleet.agent.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ttfleet.agent.host.Figures;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.metrics.BoardSeries;
import dev.ttfleet.common.metrics.ProcessMeters;
import dev.ttfleet.common.metrics.Sheet;
import dev.ttfleet.common.thread.Daemons;
import io.micrometer.core.instrument.Tags;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Serves one route. It is the JDK's server, since the agent throws its Vert.x away whenever the link fails. */
public final class MetricsPort implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ProcessMeters process = new ProcessMeters();
    private final ExecutorService threads = Executors.newFixedThreadPool(2, Daemons.named("metrics"));
    private final HttpServer server;
    private final Supplier<CompletableFuture<Figures>> figures;

    private MetricsPort(HttpServer server, Supplier<CompletableFuture<Figures>> figures) {
        this.server = server;
        this.figures = figures;
    }

    public static MetricsPort open(InetSocketAddress address, Supplier<CompletableFuture<Figures>> figures)
            throws IOException {
        HttpServer server;
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + " (--metrics): "
                            + e.getMessage(),
                    e);
        }
        var port = new MetricsPort(server, figures);
        server.setExecutor(port.threads);
        server.createContext("/metrics", port::answer);
        server.start();
        return port;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            int status = 200;
            String text;
            try {
                text = series(figures.get()
                                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                                .join())
                        + process.scrape();
            } catch (CompletionException e) {
                status = 503;
                text = "the agent did not answer: " + e.getCause() + "\n";
            }
            byte[] body = text.getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", ProcessMeters.CONTENT_TYPE);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    /** Their names differ from the coordinator's, so that a sum over both counts no board twice. */
    private static String series(Figures host) {
        var sheet = new Sheet();
        sheet.gauge(
                "ttfleet_agent_outbox_results",
                "Results that the coordinator has not acknowledged",
                Tags.empty(),
                host.outbox());
        sheet.gauge(
                "ttfleet_agent_silence_seconds",
                "Time since the coordinator's last reply",
                Tags.empty(),
                Sheet.seconds(host.silence()));
        for (boolean running : List.of(true, false)) {
            sheet.gauge(
                    "ttfleet_agent_attempts",
                    "Units and builds that the agent has taken",
                    Tags.of("state", running ? "running" : "held"),
                    host.attempts().stream()
                            .filter(it -> it.running() == running)
                            .count());
        }
        for (BoardStatus.Health health : BoardStatus.Health.values()) {
            sheet.gauge(
                    "ttfleet_agent_boards",
                    "Boards by health",
                    Tags.of("health", Json.word(health)),
                    host.boards().stream().filter(it -> it.health() == health).count());
        }
        host.readings()
                .forEach(reading ->
                        BoardSeries.write(sheet, "ttfleet_agent_board", Tags.of("board", reading.board()), reading));
        return sheet.text();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        process.close();
    }
}
