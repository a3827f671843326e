package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.Release;
import dev.ttfleet.common.cluster.ClusterMember;
import dev.ttfleet.common.cluster.MemberAddress;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import io.vertx.core.eventbus.DeliveryOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.security.KeyPair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The real bus on loopback. Each host enrols for itself, and one member of the cluster carries all their messages. */
final class BusWire implements SimulatedRack.Wire {
    private final Map<String, String> passes = new HashMap<>();
    private final ClusterMember node;

    BusWire(Server coordinator, int hosts) throws IOException {
        KeyPair keys = Keys.generate();
        Admission admission = null;
        for (int number = 0; number < hosts; number++) {
            String host = SimulatedRack.nameOf(number);
            admission = coordinator.post(
                    Protocol.ENROL,
                    new Enrolment(Protocol.VERSION, host, Keys.pem(keys.getPublic()), Release.version()),
                    Admission.class);
            passes.put(host, admission.pass());
        }
        InetAddress loopback = InetAddress.getLoopbackAddress();
        node = ClusterMember.join(
                admission.cluster(),
                admission.clusterHost() + ":" + admission.clusterPort(),
                new MemberAddress(loopback, loopback.getHostAddress(), 0, 0),
                new Identity(keys.getPrivate(), List.of(Keys.certificate(admission.certificate()))),
                Keys.certificate(admission.authority()));
    }

    @Override
    public CompletableFuture<SyncReply> sync(SyncRequest request) {
        return ask(Protocol.SYNC, request.host(), request).thenApply(reply -> Json.read(reply, SyncReply.class));
    }

    @Override
    public CompletableFuture<LogBatch.Receipt> ship(String host, LogBatch logs) {
        return ask(Protocol.LOGS, host, logs).thenApply(reply -> Json.read(reply, LogBatch.Receipt.class));
    }

    private CompletableFuture<byte[]> ask(String address, String host, Object message) {
        var delivery = new DeliveryOptions().addHeader(Protocol.PASS, passes.get(host));
        return node.vertx()
                .eventBus()
                .<byte[]>request(address, Json.bytes(message), delivery)
                .map(reply -> reply.body())
                .toCompletionStage()
                .toCompletableFuture();
    }

    @Override
    public void close() {
        node.close();
    }
}
