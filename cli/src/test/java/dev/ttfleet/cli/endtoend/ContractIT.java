package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.contract.Contract;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.api.Release;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.DialBack;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.tls.Keys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Calls every operation of the OpenAPI description, and holds the replies against it. */
@ExtendWith(SharedFleet.class)
class ContractIT {
    private static final String JOB = "/api/v1/jobs/{job}";
    private static final String BOARD = "/api/v1/boards/{board}";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Set<String> called = new TreeSet<>();
    private final Map<String, String> values = new HashMap<>();
    private Fleet fleet;

    @TempDir
    Path folder;

    private HttpResponse<String> send(String method, String target, String body) throws IOException {
        String token = target.contains("/agent/")
                ? Files.readString(fleet.data(Fleet.COORDINATOR).resolve("agent.token"))
                        .strip()
                : fleet.variables().get("TTFLEET_TOKEN");
        var request = HttpRequest.newBuilder(URI.create(fleet.variables().get("TTFLEET_SERVER") + target))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .timeout(Duration.ofSeconds(30));
        if (target.startsWith("/api")) {
            request.header("Authorization", "Bearer " + token);
        }
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** {@code call} is an operation and its query, with the names of {@link #values} in braces. */
    private JsonNode call(int status, String call, String body) throws IOException {
        String operation = call.replaceFirst("\\?.*", "");
        String[] words = Pattern.compile("\\{(\\w+)}")
                .matcher(call)
                .replaceAll(it -> Server.encode(values.get(it.group(1))))
                .split(" ", 2);
        if (body.startsWith("{") && status < 400) {
            Contract.assertRequest(operation, Json.read(body, JsonNode.class));
        }
        HttpResponse<String> reply = send(words[0], words[1], body);
        String type = reply.headers().firstValue("Content-Type").orElseThrow();
        assertThat(reply.statusCode()).as("%s: %s", call, reply.body()).isEqualTo(status);
        Contract.assertReply(operation, status, type, reply.body());
        if (status < 400) {
            called.add(operation);
        }
        return Json.read(type.equals("application/json") ? reply.body() : "{}", JsonNode.class);
    }

    private JsonNode call(String call) throws IOException {
        return call(200, call, "");
    }

    private void start(String call, Object body) throws IOException {
        values.put("job", call(201, call, body.toString()).path("id").asText());
    }

    private void readReports() throws IOException {
        fleet.report(values.get("job"));
        for (var formats = call("GET " + JOB).path("report_files").fieldNames(); formats.hasNext(); ) {
            call("GET " + JOB + "/report?format=" + formats.next());
        }
        call("GET " + JOB + "/report?after=1&limit=1");
    }

    @Test
    void everyOperationAnswersAsDescribed(Fleet shared) throws IOException {
        fleet = shared;
        for (String file : Contract.FILES) {
            assertThat(send("GET", "/" + file, "").body()).isEqualTo(Contract.text(file));
        }
        Repository op = UntilizeStory.repository(folder.resolve("op"));
        values.put("commit", op.write("broken", "").commit("Break it"));
        values.put("repo", op.folder().toString());

        sweepAndBisect(op);
        matrixAndAgents(op);
        boards();
        patchesAndTokens();
        call("GET /api/v1/hosts");
        // GuestIT opens the WebSocket.
        call(400, "GET /api/v1/agent/bridge", "");
        called.add("GET /api/v1/agent/bridge");
        call("GET /healthz");
        call("GET /metrics");
        call(400, "POST /api/v1/jobs", "kind: nothing");

        assertThat(called).containsExactlyElementsOf(Contract.operations());
    }

    private void sweepAndBisect(Repository op) throws IOException {
        call(200, "POST /api/v1/jobs?dry_run=true", JobText.sweep(op).toString());
        start("POST /api/v1/jobs", JobText.sweep(op));
        call("GET " + JOB + "/report");
        readReports();
        call(200, "POST " + JOB + "/export", "{\"point\": \"math:start:1\"}");
        call("GET " + JOB + "/diff?point=math:start:1");
        values.put("action", "replay");
        start("POST " + JOB + "/follow-ups/{action}", "{\"point\": \"math:start:1\", \"runs\": 1}");
        readReports();
        start(
                "POST /api/v1/jobs",
                new JobText()
                        .with("kind", "bisect")
                        .with("source", "{repo: '%s'}".formatted(op.folder()))
                        .with("test", "{command: test ! -e broken}")
                        .with("bisect", "{good: main~1}"));
        readReports();
        for (String part : List.of("logs", "log-parts", "failed-builds", "file")) {
            call("GET " + JOB + "/" + part);
        }
        call("GET /api/v1/jobs");
    }

    private void matrixAndAgents(Repository op) throws IOException {
        JobText matrix = new JobText()
                .with("kind", "matrix")
                .with("source", "{repo: '%s'}".formatted(op.folder()))
                .with("build", "{command: echo a build of its own}")
                .with("test", "{command: 'echo x=1$A | tee out', runs: 2}")
                .with(
                        "matrix",
                        "{axes: {A: [1, 2]}, compare: A, metrics: {x: {pattern: 'x=(.+)'}}, outputs: out, artefacts: out}");
        start("POST /api/v1/jobs", matrix);
        readReports();
        values.put("attempt", call("GET " + JOB + "/artefacts").at("/0/attempt").asText());
        call("GET " + JOB + "/attempts/{attempt}/artefact?path=out");
        call("GET " + JOB + "/attempts/{attempt}/log");
        values.put(
                "attempt",
                call("GET " + JOB + "/attempts")
                        .valueStream()
                        .filter(it -> !it.path("counted").asBoolean())
                        .findFirst()
                        .orElseThrow()
                        .path("number")
                        .asText());
        call(201, "POST /api/v1/agent/artefacts/{job}/{attempt}?path=late", "bytes");

        start("POST /api/v1/jobs", matrix.with("boards", "{labels: {rack: nowhere}}"));
        for (String action : List.of("pause", "resume", "cancel")) {
            call("POST " + JOB + "/" + action);
        }

        call(200, "POST /api/v1/uploads/offer?repo={repo}", values.get("commit") + "\n");
        call("POST /api/v1/uploads?repo={repo}&commits={commit}");
        for (Path mirror : Folders.children(fleet.data(Fleet.COORDINATOR).resolve("mirrors"))) {
            if (Files.readString(mirror.resolve("ttfleet-remote"))
                    .contains(folder.getFileName().toString())) {
                values.put("mirror", mirror.getFileName().toString().replaceFirst("\\.git$", ""));
            }
        }
        call("GET /api/v1/agent/git/{mirror}/info/refs?service=git-upload-pack");
        call(
                200,
                "POST /api/v1/agent/git/{mirror}/git-upload-pack",
                "0032want " + values.get("commit") + "\n00000009done\n");
        call("GET /api/v1/agent/submodules/{mirror}/{commit}");
        values.put("oid", "0".repeat(64));
        call(422, "GET /api/v1/agent/lfs/{mirror}/{commit}/{oid}", "");
        AtomicFile.write(
                fleet.data(Fleet.COORDINATOR)
                        .resolve("mirrors/%s.git/lfs/objects/00/00/%s"
                                .formatted(values.get("mirror"), values.get("oid"))),
                new byte[] {1});
        call("GET /api/v1/agent/lfs/{mirror}/{commit}/{oid}");
        call("GET /api/v1/agent/bearings");
        try (var own = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
            call(200, "POST /api/v1/agent/dial-back", Json.text(new DialBack(own.getLocalPort(), own.getLocalPort())));
        }
        call(
                200,
                "POST /api/v1/agent/enrol",
                Json.text(new Enrolment(
                        Protocol.VERSION, "guest", Keys.pem(Keys.generate().getPublic()), Release.version())));
    }

    private void boards() throws IOException {
        values.put("board", call("GET /api/v1/boards").at("/0/id").asText());
        int resets = call("POST " + BOARD + "/reset").path("resets").asInt();
        Fleet.eventually("the reset")
                .until(() -> fleet.api().boardsJson().at("/0/resets").asInt() > resets);
        call("GET " + BOARD + "/logs");
        call(200, "POST " + BOARD + "/reserve", "{\"duration\": \"2h\"}");
        for (String action : List.of("release", "drain", "undrain")) {
            call("POST " + BOARD + "/" + action);
        }
    }

    private void patchesAndTokens() throws IOException {
        String diff = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n";
        values.put(
                "id",
                call(201, "POST /api/v1/patches", Json.text(Map.of("diff", diff, "commit", values.get("commit"))))
                        .path("id")
                        .asText());
        call("GET /api/v1/patches");
        call("GET /api/v1/patches/{id}");
        call("DELETE /api/v1/patches/{id}");
        values.put("name", "contract");
        call(201, "POST /api/v1/tokens", "{\"name\": \"contract\", \"role\": \"viewer\"}");
        call("DELETE /api/v1/tokens/{name}");
        call("GET /api/v1/tokens");
        call("GET /api/v1/whoami");
    }
}
