package dev.ttfleet.agent.link;

import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.cluster.ClusterMember;
import dev.ttfleet.common.cluster.MemberAddress;
import dev.ttfleet.common.http.ServerUrl;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.PrivateKey;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One connection to the coordinator's bus, under one enrolment. */
final class Bus implements Transport {
    private final ClusterMember node;
    private final String pass;

    private Bus(ClusterMember node, String pass) {
        this.node = node;
        this.pass = pass;
    }

    static Bus join(AgentOptions options, Admission admission, PrivateKey key) throws IOException {
        MemberAddress place = place(options, admission.clusterHost(), admission.clusterPort());
        ClusterMember node = ClusterMember.join(
                admission.cluster(),
                Addresses.bracketed(admission.clusterHost()) + ":" + admission.clusterPort(),
                place,
                new Identity(key, List.of(Keys.certificate(admission.certificate()))),
                Keys.certificate(admission.authority()));
        return new Bus(node, admission.pass());
    }

    /** An advertised address that is not local is one that a gateway forwards to this host. */
    static MemberAddress place(AgentOptions options, String clusterHost, int clusterPort) throws IOException {
        InetAddress coordinator = InetAddress.getByName(clusterHost);
        String host = ServerUrl.checked(options.server()).getHost();
        if (coordinator.isLoopbackAddress() && !Addresses.isLocal(InetAddress.getByName(host))) {
            throw new IOException(
                    "the coordinator's cluster listens on its loopback only; restart it with --advertise " + host);
        }
        InetAddress bound = Addresses.toward(coordinator, clusterPort);
        InetAddress advertised = bound;
        if (options.advertise() != null) {
            try {
                advertised = InetAddress.getByName(options.advertise());
            } catch (UnknownHostException e) {
                throw new IOException("--advertise " + options.advertise() + ": no host has that name", e);
            }
        }
        return new MemberAddress(
                Addresses.isLocal(advertised) ? advertised : bound,
                Addresses.text(advertised),
                options.clusterPort(),
                options.busPort());
    }

    @Override
    public CompletableFuture<byte[]> ask(String address, Object message) {
        var delivery = new DeliveryOptions().addHeader(Protocol.PASS, pass).setSendTimeout(SyncLoop.SILENCE.toMillis());
        try {
            return Transport.admitted(node.vertx()
                    .eventBus()
                    .<byte[]>request(address, Json.bytes(message), delivery)
                    .map(Message::body)
                    .toCompletionStage());
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public boolean open() {
        return node.seesCoordinator();
    }

    @Override
    public void close() {
        node.close();
    }
}
