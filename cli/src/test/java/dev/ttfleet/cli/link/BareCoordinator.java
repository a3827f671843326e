package dev.ttfleet.cli.link;

import dev.ttfleet.common.cluster.ClusterMember;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.coordinator.access.Access;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.access.Listening;
import dev.ttfleet.coordinator.link.Hub;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A real hub behind HTTPS on loopback. In place of the engine, it keeps each result and tells its agent to forget it. */
final class BareCoordinator implements AutoCloseable {
    private static final Listening LOOPBACK = new Listening("127.0.0.1", null, 0, 0, null, null);
    static final String REFS = "0123456789012345678901234567890123456789\trefs/heads/main";

    final Access access;
    final Hub hub;
    final int port;
    final List<SyncRequest> requests = new CopyOnWriteArrayList<>();
    /** Each result's log, as it stood when the result first came. */
    final Map<String, String> logsAtResult = new ConcurrentHashMap<>();

    private final Path data;
    private CompletableFuture<Void> held = new CompletableFuture<>();

    BareCoordinator(Path data, int wantedPort) throws IOException {
        this.data = data;
        access = Access.open(data, LOOPBACK);
        hub = Hub.start(data, access, this::sync, new SimpleMeterRegistry());
        var options = new HttpServerOptions()
                .setSsl(true)
                .setKeyCertOptions(access.identity().options());
        port = ClusterMember.await(
                        hub.vertx()
                                .createHttpServer(options)
                                .requestHandler(request -> request.body().onSuccess(body -> answer(request, body)))
                                .listen(wantedPort, "127.0.0.1"),
                        Duration.ofSeconds(30))
                .actualPort();
    }

    String url() {
        return "https://127.0.0.1:" + port;
    }

    String log(String attempt) {
        try {
            return Files.readString(
                    data.resolve("logs").resolve(LogId.ofAttempt(attempt).path()));
        } catch (IOException e) {
            return "";
        }
    }

    private void answer(HttpServerRequest request, Buffer body) {
        Optional<Caller> caller = Optional.ofNullable(request.getHeader("Authorization"))
                .flatMap(it -> access.tokens().check(it.substring("Bearer ".length())));
        if (caller.isEmpty()) {
            request.response().setStatusCode(401).end("{\"error\": \"unknown token\"}");
        } else if (request.path().equals(Protocol.ENROL)) {
            request.response().end(Json.text(hub.enrol(caller.get(), Json.read(body.getBytes(), Enrolment.class))));
        } else {
            request.response().end(request.path().endsWith("/HEAD") ? "ref: refs/heads/main\n" : REFS + "\n");
        }
    }

    private synchronized CompletableFuture<SyncReply> sync(SyncRequest request) {
        requests.add(request);
        List<String> forget =
                request.results().stream().map(SyncRequest.Finished::attempt).toList();
        forget.forEach(attempt -> logsAtResult.putIfAbsent(attempt, log(attempt)));
        held.complete(null);
        held = new CompletableFuture<Void>().completeOnTimeout(null, forget.isEmpty() ? 1 : 0, TimeUnit.SECONDS);
        return held.thenApply(released -> new SyncReply(
                request.incarnation(),
                request.sequence(),
                null,
                List.of(),
                List.of(),
                forget,
                List.of(),
                List.of(),
                List.of(),
                List.of()));
    }

    @Override
    public void close() {
        hub.close();
        access.close();
    }
}
