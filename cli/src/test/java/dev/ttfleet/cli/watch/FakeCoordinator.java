package dev.ttfleet.cli.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;

/** Answers each question about job 7 with the next of some statuses; null stands for an outage. */
final class FakeCoordinator implements AutoCloseable {
    private final HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Iterator<JobReply> statuses;
    private JobReply current;

    FakeCoordinator(JobReply... statuses) throws IOException {
        this.statuses = Arrays.asList(statuses).iterator();
        http.createContext(
                "/api/v1/jobs/7/report",
                call -> answer(call, 200, call.getRequestURI().getQuery() + " " + current.state()));
        http.createContext("/api/v1/jobs/7", call -> {
            current = this.statuses.hasNext() ? this.statuses.next() : current;
            answer(
                    call,
                    current == null ? 503 : 200,
                    current == null
                            ? "{\"error\": \"starting\"}"
                            : current.json().toString());
        });
        http.start();
    }

    static JobReply job(String state, int done, String... findings) throws IOException {
        return JobReply.of(Json.read(
                """
                {"id": "7", "kind": "sweep", "name": "wide", "state": "%s", "message": "", "exit_code": %s, "seconds_left": 80, "revision": %d,
                 "submitted": "2026-01-31T09:30:00Z", "report_files": {"md": "perturb_report.md", "csv": "points.csv"},
                 "progress": {"done": %3$d, "total": 100, "noun": "points", "stage": "math", "findings": %s}}
                """.formatted(state, state.equals("finished") ? "1" : "null", done, Json.text(findings)),
                JsonNode.class));
    }

    private static void answer(HttpExchange call, int status, String text) throws IOException {
        try (call) {
            byte[] body = text.getBytes(StandardCharsets.UTF_8);
            call.sendResponseHeaders(status, body.length);
            call.getResponseBody().write(body);
        }
    }

    Api api() {
        return new Api(new Server("http://127.0.0.1:" + http.getAddress().getPort(), "token"));
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
