package dev.ttfleet.coordinator.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.api.http.Listener;
import dev.ttfleet.coordinator.job.spec.EchoKind;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.Repository;
import dev.ttfleet.coordinator.store.DataLayout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
    private static final String JOB = "{kind: echo, source: {path: /opt/tree}, test: {command: t}}";
    private static final Map<String, Role> ROLES =
            Map.of("root", Role.ADMIN, "ada", Role.USER, "bob", Role.USER, "wall", Role.VIEWER, "host", Role.AGENT);
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    Path root;

    private final FakeDesk desk = new FakeDesk();
    private GitSources sources;
    private Listener listener;
    private String url;

    @BeforeEach
    void start() throws IOException {
        sources = GitSources.open(root.resolve("mirrors"), desk::readOnHost);
        listener = new Listener(
                token -> Optional.ofNullable(ROLES.get(token)).map(role -> new Caller(token, role, token)));
        new JobRoutes(desk, EchoKind.ALONE, sources).addTo(listener.routes());
        new ReportRoutes(desk, EchoKind.ALONE, sources, new DataLayout(root)).addTo(listener.routes());
        new BoardRoutes(desk, new Versions()).addTo(listener.routes());
        new LogRoutes(desk, desk, root.resolve("logs")).addTo(listener.routes());
        new AttemptRoutes(desk, root.resolve("logs")).addTo(listener.routes());
        new GitRoutes(sources).addTo(listener.routes());
        url = "http://127.0.0.1:" + listener.listen("127.0.0.1", 0, null) + "/api/v1";
    }

    @AfterEach
    void stop() {
        listener.close();
        sources.close();
    }

    private HttpResponse<String> send(String token, HttpRequest.Builder request) {
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        return CLIENT.sendAsync(request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private HttpResponse<String> get(String token, String path) {
        return send(token, HttpRequest.newBuilder(URI.create(url + path)));
    }

    /** With the content type that curl sends unless told otherwise. */
    private HttpResponse<String> post(String token, String path, String body) {
        return send(
                token,
                HttpRequest.newBuilder(URI.create(url + path))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private static JsonNode json(HttpResponse<String> reply, int status) {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        return Json.read(reply.body(), JsonNode.class);
    }

    private static void assertError(HttpResponse<String> reply, int status, String cause) {
        assertThat(json(reply, status).path("error").asText()).contains(cause);
    }

    @Test
    void eachRoleMayDoItsOwnWorkOnly() {
        assertError(post("", "/jobs", JOB), 401, "no token");
        assertError(post("wrong", "/jobs", JOB), 401, "unknown or revoked");
        assertError(post("host", "/jobs", JOB), 403, "role agent");
        assertError(post("wall", "/jobs", JOB), 403, "role viewer");
        assertError(get("host", "/boards"), 403, "role agent");
        assertError(post("ada", "/boards/a/drain", ""), 403, "needs the role admin");
        assertError(get("root", "/agent/git/m/info/refs"), 403, "needs the role agent");
        assertThat(desk.orders).isEmpty();

        json(post("ada", "/jobs", JOB), 201);
        assertError(post("bob", "/jobs/1/cancel", ""), 403, "belongs to ada");
        assertError(get("bob", "/jobs/last"), 404, "no job yet");
        json(post("ada", "/jobs/last/cancel", ""), 200);
        json(post("root", "/jobs/1/cancel", ""), 200);
        json(post("root", "/boards/AB%2F3/drain", ""), 200);
        assertThat(json(get("wall", "/jobs"), 200)).hasSize(1);
        assertThat(desk.calls).containsExactly("cancel 1", "cancel 1", "drain ab/3");
    }

    @Test
    void usersReserveBoardsForALimitedTimeAndAdminsReleaseAnybodys() {
        assertError(post("wall", "/boards/a/reserve", ""), 403, "needs the role user");
        assertError(post("ada", "/boards/a/reserve", "{\"duration\": \"8d\"}"), 400, "at most 7 days");
        assertError(post("ada", "/boards/a/reserve", "{\"duration\": \"soon\"}"), 400, "duration");
        json(post("ada", "/boards/a/reserve", ""), 200);
        json(post("ada", "/boards/a/reserve", "{\"duration\": \"90m\"}"), 200);
        json(post("ada", "/boards/a/release", ""), 200);
        json(post("root", "/boards/a/release", ""), 200);
        assertThat(desk.calls)
                .containsExactly(
                        "reserve a for ada PT1H", "reserve a for ada PT1H30M", "release a of ada", "release a of null");
    }

    @Test
    void refusalsAreJsonAndStoreNothing() {
        assertError(post("ada", "/jobs?file=my%20job.yaml", "knd: echo"), 400, "my job.yaml:1: knd is not a key");
        assertError(post("ada", "/jobs", ""), 400, "empty");
        assertError(post("ada", "/jobs", "#".repeat(3 << 20)), 413, "1 MiB");
        assertError(post("ada", "/jobs?dryrun=true", JOB), 400, "did you mean dry_run?");
        assertError(get("ada", "/jobs?limit=many"), 400, "limit must be");
        assertError(get("ada", "/jobs/7"), 404, "no job 7");
        assertError(get("ada", "/nothing"), 404, "not a route");
        assertError(post("ada", "/boards", ""), 405, "POST");
        assertError(get("ada", "/jobs/" + "x".repeat(17_000)), 414, "URL");
        assertThat(json(post("ada", "/jobs?dry_run=true", JOB), 200)
                        .path("size")
                        .asInt())
                .isEqualTo(10);
        assertThat(desk.orders).isEmpty();
    }

    @Test
    void followUpBelongsToWhoeverAsksForIt() {
        json(post("ada", "/jobs", JOB), 201);
        assertError(post("ada", "/jobs/1/pause", ""), 409, "ended");
        assertError(post("bob", "/jobs/1/follow-ups/again", "{\"runs\": 0}"), 400, "runs must be");
        JsonNode next = json(post("bob", "/jobs/1/follow-ups/again", ""), 201);
        assertThat(next.path("parent").asText()).isEqualTo("1");
        assertThat(next.path("user").asText()).isEqualTo("bob");
        for (String reader : List.of("wall", "ada", "bob", "root")) {
            assertThat(json(post(reader, "/jobs/2/export", ""), 200)
                            .path("files")
                            .path("run.sh")
                            .asText())
                    .isEqualTo(List.of("ada", "root").contains(reader) ? "t for OWNER" : "t for OTHERS");
        }
    }

    @Test
    void aPointHasItsDiff() {
        json(post("ada", "/jobs", JOB), 201);

        assertThat(get("wall", "/jobs/1/diff?point=known").body()).isEqualTo("{\"diff\":\"+known\"}");
        assertError(get("wall", "/jobs/1/diff?point=unknown"), 400, "no such point");
    }

    @Test
    void reportPagesItsLongListAndKeepsTheRest() {
        json(post("ada", "/jobs", JOB), 201);
        assertThat(json(get("ada", "/jobs/1/report"), 200).path("points")).hasSize(3);
        assertThat(get("ada", "/jobs/1/report?after=1&limit=1").body())
                .isEqualTo("{\"points\":[{\"n\":[1]}],\"outcome\":null,\"page\":{\"total\":3,\"next\":2}}");
        assertThat(get("ada", "/jobs/1/report?after=2").body())
                .isEqualTo("{\"points\":[{\"n\":[2]}],\"outcome\":null,\"page\":{\"total\":3,\"next\":null}}");
        assertError(get("ada", "/jobs/1/report?format=md&limit=1"), 400, "only the json");
    }

    private void log(LogId id, String text) throws IOException {
        AtomicFile.write(
                root.resolve("logs").resolve(id.path()),
                ("2026-01-31T09:30:00.123Z " + text).getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void logsComeUnderHeadersWithTheirResets() throws IOException {
        json(post("ada", "/jobs", JOB), 201);
        for (int number = 1; number <= 1200; number++) {
            desk.attempts.add(new AttemptView(
                    "1." + number,
                    number,
                    "math/" + number,
                    "alpha",
                    List.of("ab"),
                    Instant.EPOCH,
                    Outcome.COMPLETED,
                    null,
                    true));
        }
        log(LogId.ofAttempt("1.3"), " two words\n");
        log(LogId.ofAttempt("1.1200"), "x".repeat(300_000));
        log(LogId.ofRecovery("ab", Instant.EPOCH, "1.3"), "reset\n");

        assertThat(get("ada", "/jobs/1/logs?unit=math/3").body()).isEqualTo("""
                == attempt 3: math/3 on alpha, board ab, completed ==
                 two words
                == reset of board ab after attempt 3 ==
                reset
                """);
        assertThat(get("ada", "/jobs/1/logs?attempt=3&timestamps=true").body())
                .contains("\n2026-01-31T09:30:00.123Z  two words\n");
        assertThat(get("ada", "/jobs/1/logs?unit=math/").body()).endsWith("==\n" + "x".repeat(300_000) + "\n");
        assertThat(get("ada", "/boards/ab/logs").body()).endsWith("after attempt 1.3 ==\nreset\n");
        assertError(get("ada", "/jobs/1/logs?attempt=1201"), 404, "no attempt 1201");
        assertError(get("ada", "/boards/..%2Fjobs/logs"), 404, "no board");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "2"})
    void agentsFetchAnyCommitAndPushNone(String version) throws IOException {
        Repository repo = Repository.create(root.resolve("repo"));
        byte[] noise = new byte[1 << 20];
        new Random(1).nextBytes(noise);
        String inner = repo.commit("big", HexFormat.of().formatHex(noise));
        repo.commit("tip", "tip");
        String mirror = url + "/agent/git/" + sources.freeze(repo.url(), "main").mirror();
        Repository host = Repository.create(root.resolve("host"));
        host.git("config", "protocol.version", version);
        host.git("config", "http.proxy", "");
        assertThatThrownBy(() -> host.git("fetch", mirror, inner)).hasMessageContaining("terminal prompts disabled");

        host.git("config", "http.extraHeader", "Authorization: Bearer host");
        host.git("fetch", mirror, inner);
        assertThat(host.git("cat-file", "-s", inner + ":big")).isEqualTo(String.valueOf(2 << 20));
        assertThatThrownBy(() -> host.git("push", mirror, inner + ":refs/heads/x"))
                .hasMessageContaining("403");
    }

    @Test
    void gitRequestsMayBeGzipped() throws IOException {
        Repository repo = Repository.create(root.resolve("repo"));
        String commit = repo.commit("a", "a");
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write("0014command=ls-refs\n0000".getBytes(StandardCharsets.US_ASCII));
        }
        var request = HttpRequest.newBuilder(URI.create(
                        url + "/agent/git/" + sources.freeze(repo.url(), "main").mirror() + "/git-upload-pack"))
                .header("Content-Encoding", "gzip")
                .header("Git-Protocol", "version=2")
                .POST(HttpRequest.BodyPublishers.ofByteArray(packed.toByteArray()));
        assertThat(send("host", request).body()).contains(commit + " refs/heads/main");
    }

    @Test
    void artefactsOfAnAttemptThatARestoreLostAreNobodys() throws IOException {
        long afterRestore = 1_798_000_000_000_001L;
        json(post("ada", "/jobs", JOB), 201);
        desk.attempts.add(new AttemptView(
                "1." + afterRestore,
                afterRestore,
                "cell",
                "alpha",
                List.of(),
                Instant.EPOCH,
                Outcome.COMPLETED,
                null,
                true));
        for (long number : List.of(8L, afterRestore)) {
            AtomicFile.write(root.resolve("logs/jobs/1/artefacts/" + number + "/out"), new byte[1]);
        }

        assertThat(json(get("ada", "/jobs/1/artefacts"), 200))
                .singleElement()
                .matches(it -> it.path("attempt").asLong() == afterRestore);
        assertError(get("ada", "/jobs/1/attempts/8/artefact?path=out"), 404, "has no attempt 8");
    }

    private Socket begin(String token, String path, String body, int length) throws IOException {
        var socket =
                new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort());
        socket.getOutputStream()
                .write(("POST /api/v1" + path + " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + token
                                + "\r\nContent-Length: " + length + "\r\n\r\n" + body)
                        .getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    @Test
    void clientsThatStopInMidBodyHoldUpNobody() throws IOException {
        var waiting = new ArrayList<Socket>();
        for (int i = 0; i < 100; i++) {
            begin("ada", "/jobs", "kind: echo", 900).close();
            waiting.add(begin("ada", "/jobs", "kind: echo", 900));
            waiting.add(begin("host", "/agent/artefacts/1/1?path=a", "half", 900));
        }
        json(post("ada", "/jobs", JOB), 201);
        for (Socket socket : waiting) {
            socket.close();
        }
        await().until(() -> Folders.children(root.resolve("logs")).isEmpty());
        assertThat(desk.orders).hasSize(1);
    }

    @Test
    void aWrongTokenIsRefusedBeforeItsBodyComes() throws IOException {
        try (Socket socket = begin("wrong", "/jobs", "", 900)) {
            assertThat(socket.getInputStream().readNBytes(12))
                    .asString(StandardCharsets.US_ASCII)
                    .isEqualTo("HTTP/1.1 401");
        }
    }

    @Test
    void aSilentRemoteDelaysOnlyItsOwnJobsAndThoseEndWithTheirClients() throws IOException {
        Repository sound = Repository.create(root.resolve("repo"));
        sound.commit("a", "a");
        try (var silent = new ServerSocket(0, 100, InetAddress.getLoopbackAddress())) {
            var clients = new ArrayList<Socket>();
            var fetches = new ArrayList<Socket>();
            for (int i = 0; i < 40; i++) {
                String job = "{kind: echo, source: {repo: 'git://127.0.0.1:%d/r%d'}, test: {command: t}}"
                        .formatted(silent.getLocalPort(), i % 20);
                clients.add(begin("ada", "/jobs", job, job.length()));
            }
            while (fetches.size() < 20) {
                fetches.add(silent.accept());
            }
            json(
                    post(
                            "ada",
                            "/jobs",
                            "{kind: echo, source: {repo: '%s'}, test: {command: t}}".formatted(sound.url())),
                    201);
            for (Socket client : clients) {
                client.close();
            }
            for (Socket fetch : fetches) {
                try (fetch) {
                    assertThat(fetch.getInputStream().readAllBytes())
                            .as("all that git sent until it was ended")
                            .isNotEmpty();
                }
            }
            await().untilAsserted(() ->
                    assertThat(Folders.children(root.resolve("mirrors"))).hasSize(1));
        }
        assertThat(desk.orders).hasSize(1);
    }

    @Test
    void anArtefactMayComeAfterItsResultButNeverChanges() throws IOException {
        json(post("ada", "/jobs", JOB), 201);
        desk.attempts.add(
                new AttemptView("1.1", 1, "cell", "alpha", List.of(), Instant.EPOCH, Outcome.COMPLETED, null, true));
        String large = "x".repeat(3 << 20);
        json(post("host", "/agent/artefacts/1/1?path=out", large), 201);
        json(post("host", "/agent/artefacts/1/1?path=out", "other"), 201);
        json(post("host", "/agent/artefacts/1/1?path=empty", ""), 201);
        assertThat(get("wall", "/jobs/1/attempts/1/artefact?path=out").body()).isEqualTo(large);
        try (Socket tooLarge = begin("host", "/agent/artefacts/1/1?path=more", "", Integer.MAX_VALUE)) {
            assertThat(tooLarge.getInputStream().readNBytes(12))
                    .asString(StandardCharsets.US_ASCII)
                    .matches("HTTP/1.1 (413|507)");
        }
    }
}
