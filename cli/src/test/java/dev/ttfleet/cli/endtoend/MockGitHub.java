package dev.ttfleet.cli.endtoend;

import com.sun.net.httpserver.HttpServer;
import dev.ttfleet.common.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** GitHub's API on loopback, which the real {@code gh} reaches as its proxy for the host {@code github.localhost}. */
final class MockGitHub implements AutoCloseable {
    final List<String> posted = new CopyOnWriteArrayList<>();
    private final Map<String, byte[]> replies = new ConcurrentHashMap<>();
    private final List<Map<String, Object>> runs = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    MockGitHub() throws IOException {
        Prerequisite.require("gh and jq", "gh --version && jq --version");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String path = exchange.getRequestURI().getPath();
                String query = String.valueOf(exchange.getRequestURI().getQuery());
                byte[] reply = replies.get(path);
                if (exchange.getRequestMethod().equals("POST")) {
                    posted.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
                    reply = Json.bytes(Map.of());
                } else if (path.endsWith("/runs")) {
                    reply = Json.bytes(Map.of(
                            "workflow_runs",
                            runs.stream()
                                    .filter(run -> query.contains("head_sha=" + run.get("head_sha"))
                                            || query.contains("status=" + run.get("conclusion")))
                                    .toList()));
                }
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(reply == null ? 404 : 200, 0);
                exchange.getResponseBody().write(reply == null ? new byte[0] : reply);
            }
        });
        server.start();
    }

    /** Adds the newest run of lab/op. Each artefact has one file; one whose text is empty has expired. Returns the run's id. */
    int run(String commit, String event, String conclusion, String file, Map<String, String> artefacts)
            throws IOException {
        int id = runs.size() + 1;
        runs.add(0, Map.of("id", id, "head_sha", commit, "event", event, "conclusion", conclusion));
        var listed = new ArrayList<Map<String, Object>>();
        for (Map.Entry<String, String> artefact : artefacts.entrySet()) {
            String path = "/zips/" + id + "-" + listed.size();
            var bytes = new ByteArrayOutputStream();
            try (var zip = new ZipOutputStream(bytes)) {
                zip.putNextEntry(new ZipEntry(file));
                zip.write(artefact.getValue().getBytes(StandardCharsets.UTF_8));
            }
            replies.put(path, bytes.toByteArray());
            listed.add(Map.of(
                    "name",
                    artefact.getKey(),
                    "expired",
                    artefact.getValue().isEmpty(),
                    "archive_download_url",
                    "http://api.github.localhost" + path));
        }
        replies.put("/repos/lab/op/actions/runs/" + id + "/artifacts", Json.bytes(Map.of("artifacts", listed)));
        return id;
    }

    Map<String, String> variables() {
        String proxy = "http://127.0.0.1:" + server.getAddress().getPort();
        return Map.of(
                "GH_HOST",
                "github.localhost",
                "GH_TOKEN",
                "mock",
                "GH_NO_UPDATE_NOTIFIER",
                "1",
                "HTTP_PROXY",
                proxy,
                "HTTPS_PROXY",
                proxy,
                "NO_PROXY",
                "127.0.0.1",
                "GITHUB_REPOSITORY",
                "lab/op");
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
