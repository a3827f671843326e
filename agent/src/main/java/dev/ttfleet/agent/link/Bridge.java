package dev.ttfleet.agent.link;

import dev.ttfleet.common.cluster.ClusterMember;
import dev.ttfleet.common.http.BridgeClient;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Admission;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.WebSocketClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to the coordinator's bus through its HTTPS port, under one enrolment. It opens no port. */
final class Bridge implements Transport {
    private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(1)
            .setInternalBlockingPoolSize(1)
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));

    /** Vert.x closes a client that nothing refers to. */
    private final WebSocketClient sockets;

    private final BridgeClient client;

    Bridge(Server server, Admission admission) throws IOException {
        sockets = BridgeClient.client(vertx, server);
        try {
            client = ClusterMember.await(BridgeClient.open(sockets, server, admission.pass()), LIMIT);
        } catch (IOException e) {
            close();
            throw new IOException("cannot open a WebSocket to " + server.url() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public CompletableFuture<byte[]> ask(String address, Object message) {
        return Transport.admitted(client.ask(address, Json.bytes(message), SyncLoop.SILENCE));
    }

    @Override
    public boolean open() {
        return client.isOpen();
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        // One after the other, or the socket would outlive its thread. The other end may be gone, so neither may take
        // long.
        for (Supplier<Future<Void>> step : List.<Supplier<Future<Void>>>of(sockets::close, vertx::close)) {
            try {
                ClusterMember.await(step.get(), Duration.ofSeconds(1));
            } catch (IOException e) {
                LOG.debug("The bridge did not close cleanly", e);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
