package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.Release;
import dev.ttfleet.common.cluster.ClusterMember;
import dev.ttfleet.common.http.BridgeClient;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.tls.Keys;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.WebSocketClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Guests on loopback. Each enrols for itself, and has a connection of its own. */
final class BridgeWire implements SimulatedRack.Wire {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final List<WebSocketClient> clients = new ArrayList<>();
    private final Map<String, BridgeClient> bridges = new HashMap<>();

    BridgeWire(Server coordinator, int hosts) throws IOException {
        String key = Keys.pem(Keys.generate().getPublic());
        for (int number = 0; number < hosts; number++) {
            String host = SimulatedRack.nameOf(number);
            Admission admission = coordinator.post(
                    Protocol.ENROL, new Enrolment(Protocol.VERSION, host, key, Release.version()), Admission.class);
            clients.add(BridgeClient.client(vertx, coordinator));
            bridges.put(
                    host,
                    ClusterMember.await(BridgeClient.open(clients.get(number), coordinator, admission.pass()), LIMIT));
        }
    }

    @Override
    public CompletableFuture<SyncReply> sync(SyncRequest request) {
        return bridges.get(request.host())
                .ask(Protocol.SYNC, Json.bytes(request), LIMIT)
                .thenApply(reply -> Json.read(reply, SyncReply.class));
    }

    @Override
    public CompletableFuture<LogBatch.Receipt> ship(String host, LogBatch logs) {
        return bridges.get(host)
                .ask(Protocol.LOGS, Json.bytes(logs), LIMIT)
                .thenApply(reply -> Json.read(reply, LogBatch.Receipt.class));
    }

    @Override
    public void close() {
        vertx.close();
    }
}
