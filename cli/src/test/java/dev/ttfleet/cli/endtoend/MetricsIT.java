package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The files of deploy/, with a real Prometheus. */
@ExtendWith(SharedFleet.class)
class MetricsIT {
    private static final Path DEPLOY = Path.of("../deploy").toAbsolutePath().normalize();

    @TempDir
    Path folder;

    @BeforeEach
    void findPrometheus() throws IOException {
        Prerequisite.require("Prometheus", "command -v prometheus && command -v promtool");
    }

    @Test
    void everyPanelHasDataWhileASweepRuns(Fleet fleet) throws IOException {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        var prometheus = new Server("http://127.0.0.1:" + port, "");
        Process process = startPrometheus(fleet, port);
        try {
            promtool("", "check", "config", DEPLOY + "/prometheus/prometheus.yml");
            promtool("", "test", "rules", DEPLOY + "/prometheus/alerts_test.yml");
            JobText sweep = JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                    .with("test", "{command: sleep 0.3, runs: 1}")
                    .sweepingMath("0-500", "start");
            // A rate needs a sample from before the job.
            awaitData(prometheus, List.of("ttfleet_boards"));
            String job = fleet.submit(sweep);
            assertThat(queries()).hasSizeGreaterThan(30);
            awaitData(prometheus, queries());

            String coordinator = scrape(fleet.api().server().url());
            String agent = scrape(fleet.agentMetricsUrl());
            assertThat(coordinator).contains("job_id=\"" + job + "\"");
            assertThat(agent)
                    .contains(
                            "ttfleet_agent_outbox_results",
                            "ttfleet_agent_board_temperature_celsius",
                            "jvm_memory_used_bytes");
            promtool(ownSeries(coordinator) + ownSeries(agent), "check", "metrics");

            // Paused first, since a cancel would kill units and cost the next test a reset.
            fleet.api().steer(job, "pause");
            fleet.awaitJob(job, "its units' end", it -> it.message().equals("paused"));
            fleet.api().steer(job, "cancel");
            assertThat(scrape(fleet.api().server().url())).doesNotContain(job);
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    private Process startPrometheus(Fleet fleet, int port) throws IOException {
        String shipped = Files.readString(DEPLOY.resolve("prometheus/prometheus.yml"));
        assertThat(shipped).contains("127.0.0.1:7570");
        Files.writeString(
                folder.resolve("prometheus.yml"),
                shipped.replace("127.0.0.1:7570", fleet.api().server().url().replace("http://", ""))
                        .replace("15s", "1s"));
        Files.copy(DEPLOY.resolve("prometheus/alerts.yml"), folder.resolve("alerts.yml"));
        return new ProcessBuilder(
                        "prometheus",
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:" + port)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("prometheus.log").toFile())
                .start();
    }

    /** Every panel's queries, with the variables as Grafana would first set them. */
    private static List<String> queries() throws IOException {
        var queries = new ArrayList<String>();
        for (Path file : Folders.children(DEPLOY.resolve("grafana/dashboards"))) {
            for (JsonNode panel : Json.mapper().readTree(file.toFile()).path("panels")) {
                assertThat(panel.findValuesAsText("expr"))
                        .as(panel.path("title").asText())
                        .isNotEmpty();
                panel.findValuesAsText("expr")
                        .forEach(query -> queries.add(query.replace("$__rate_interval", "1m")
                                .replace("$__range", "6h")
                                .replaceAll("\\$(host|kind)", ".*")));
            }
        }
        return queries;
    }

    private static void awaitData(Server prometheus, List<String> queries) {
        var empty = new ArrayList<>(queries);
        Fleet.eventually("Prometheus to have data")
                .pollInterval(Duration.ofMillis(250))
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> {
                    for (String query : List.copyOf(empty)) {
                        JsonNode reply = prometheus.get("/api/v1/query?query=" + Server.encode(query), JsonNode.class);
                        if (reply.at("/data/result")
                                .valueStream()
                                .anyMatch(it -> it.at("/value/1").asText().matches("[0-9.e+-]+"))) {
                            empty.remove(query);
                        }
                    }
                    assertThat(empty).as("queries with no data").isEmpty();
                });
    }

    private static String scrape(String url) throws IOException {
        return new String(new Server(url, "").bytes("/metrics"), StandardCharsets.UTF_8);
    }

    private static String ownSeries(String text) {
        return text.lines()
                .filter(line -> line.matches("(# \\w+ )?ttfleet_.*"))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static void promtool(String input, String... arguments) throws IOException {
        Process process = new ProcessBuilder(Stream.concat(Stream.of("promtool"), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }
}
