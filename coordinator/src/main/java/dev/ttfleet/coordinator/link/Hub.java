package dev.ttfleet.coordinator.link;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.cluster.ClusterMember;
import dev.ttfleet.common.cluster.MemberAddress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.PortTargets;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.coordinator.access.Access;
import dev.ttfleet.coordinator.access.Authority;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.access.Listening;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.store.DiskReserve;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.Message;
import io.vertx.core.http.ServerWebSocket;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The coordinator's end of the bus. The event loop only hands messages on: one thread reads and writes the JSON of
 * syncs, and another writes logs, so that a slow disk never delays work.
 *
 * <p>Agents get their certificates from a CA of their own, which lasts as long as the hub. Agents do not trust it, so
 * no agent can pass for the coordinator.
 */
public final class Hub implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Hub.class);
    private static final Pattern HOST = Pattern.compile("[^\\p{Cntrl}]{1,253}");
    private static final Duration REGISTER_LIMIT = Duration.ofSeconds(15);

    private final Access access;
    private final Function<SyncRequest, CompletableFuture<SyncReply>> engine;
    private final LogStore logStore;
    private final Enrolments passes;
    private final Authority agents = Authority.create("ttfleet agents CA");
    private final String cluster = UUID.randomUUID().toString();
    private final ExecutorService syncThread = thread("hub-sync");
    private final ExecutorService logThread = thread("hub-logs");
    private final Map<String, String> lastFailures = new ConcurrentHashMap<>();
    private final List<String> names;
    private final MemberAddress place;
    private final ClusterMember node;

    private Hub(
            Path data, Access access, Function<SyncRequest, CompletableFuture<SyncReply>> engine, MeterRegistry meters)
            throws IOException {
        this.access = access;
        this.engine = engine;
        logStore = new LogStore(data.resolve("logs"), DiskReserve.USUAL);
        passes = new Enrolments(access.tokens()::valid, SteadyClock.SYSTEM);
        Listening listening = access.listening();
        names = listening.names();
        place = new MemberAddress(
                listening.bound(), listening.advertised(), listening.clusterPort(), listening.busPort());
        node = ClusterMember.found(cluster, place, access.identity(), agents.certificate(), meters);
    }

    /**
     * Returns once agents can be served; open the HTTP port only then.
     *
     * @param engine the engine's sync
     */
    public static Hub start(
            Path data, Access access, Function<SyncRequest, CompletableFuture<SyncReply>> engine, MeterRegistry meters)
            throws IOException {
        var hub = new Hub(data, access, engine, meters);
        try {
            hub.serve(Protocol.SYNC, hub.syncThread, hub::sync);
            hub.serve(Protocol.LOGS, hub.logThread, hub::storeLogs);
        } catch (IOException e) {
            hub.close();
            throw e;
        }
        if (access.listening().https()) {
            LOG.info(
                    "Agents join the cluster at {}:{} (--advertise, --cluster-port)",
                    Addresses.bracketed(hub.place.advertised()),
                    hub.node.clusterPort());
        }
        return hub;
    }

    /** The clustered Vert.x that carries the bus, and closes with the hub. The HTTP server has its own. */
    public Vertx vertx() {
        return node.vertx();
    }

    /**
     * Answers {@code POST /agent/enrol}; signing takes milliseconds, so call it off the event loop. Throws
     * {@link IllegalArgumentException} for a bad request, and {@link ConflictException} for an agent that cannot join.
     */
    public Admission enrol(Caller caller, Enrolment request) {
        if (caller.role() != Role.AGENT) {
            throw new ConflictException("the token " + caller.name() + " is not an agent's");
        }
        if (request.host() == null || !HOST.matcher(request.host()).matches() || request.publicKey() == null) {
            throw new IllegalArgumentException(
                    "an enrolment needs a public key, and a host name of 1 to 253 printable characters");
        }
        String pass = passes.issue(caller, request.host());
        String certificate = Keys.pem(agents.certify("ttfleet agent", Keys.publicKey(request.publicKey()), List.of()));
        LOG.info("{} enrolled with the token {}", request.host(), caller.name());
        return new Admission(
                cluster,
                place.advertised(),
                node.clusterPort(),
                certificate,
                Keys.pem(access.authority().certificate()),
                names,
                pass,
                access.tokens().timeLeft(caller).orElse(null));
    }

    /** Serves {@code GET /agent/bridge}. Call it on the socket's event loop. */
    public void bridge(ServerWebSocket socket) {
        GuestBridge.serve(socket, vertx());
    }

    /** Answers {@code GET /agent/bearings} for a caller at this address. */
    public PortTargets bearings(String caller) {
        return new PortTargets(
                Protocol.VERSION, place.advertised(), node.clusterPort(), node.busPort(), caller, Instant.now());
    }

    @Override
    public void close() {
        node.close();
        syncThread.shutdown();
        logThread.shutdown();
        try {
            if (!logThread.awaitTermination(5, TimeUnit.SECONDS)) {
                LOG.warn("Some logs were still being written; their agents will send them again");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private CompletableFuture<?> sync(String host, byte[] body) {
        SyncRequest request = Json.read(body, SyncRequest.class);
        return host.equals(request.host())
                ? engine.apply(request)
                : CompletableFuture.completedFuture(SyncReply.refusing(
                        request, "the agent enrolled as " + host + " and cannot speak for " + request.host()));
    }

    private CompletableFuture<?> storeLogs(String host, byte[] body) {
        try {
            return CompletableFuture.completedFuture(logStore.store(Json.read(body, LogBatch.class)));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private void serve(String address, Executor thread, Service service) throws IOException {
        var consumer = vertx().eventBus().<byte[]>consumer(address, message -> {
            try {
                thread.execute(() -> answer(message, thread, service));
            } catch (RejectedExecutionException e) {
                message.fail(Protocol.FAILED, "the coordinator is stopping");
            }
        });
        ClusterMember.await(consumer.completion(), REGISTER_LIMIT);
    }

    private void answer(Message<byte[]> message, Executor thread, Service service) {
        String host;
        try {
            host = passes.hostOf(message.headers().get(Protocol.PASS));
        } catch (ConflictException e) {
            message.fail(Protocol.NOT_ADMITTED, e.getMessage());
            return;
        }
        try {
            var unused = service.answer(host, message.body())
                    .thenAcceptAsync(reply -> message.reply(Json.bytes(reply)), thread)
                    .exceptionally(failure -> {
                        fail(message, host, Objects.requireNonNullElse(failure.getCause(), failure));
                        return null;
                    });
        } catch (RuntimeException e) {
            fail(message, host, e);
        }
    }

    /** Agents repeat a failed message several times a second, so the same failure is logged once. */
    private void fail(Message<byte[]> message, String host, Throwable failure) {
        if (failure instanceof RejectedExecutionException) {
            return;
        }
        String why = failure.toString();
        if (!why.equals(lastFailures.put(host + " " + message.address(), why))) {
            LOG.warn("Cannot answer {} of {}: {}", message.address(), host, why);
        }
        if (failure instanceof IOException) {
            message.fail(Protocol.NO_ROOM, failure.getMessage());
        } else {
            message.fail(Protocol.FAILED, why);
        }
    }

    private static ExecutorService thread(String name) {
        return Executors.newSingleThreadExecutor(Daemons.named(name));
    }

    private interface Service {
        CompletableFuture<?> answer(String host, byte[] body);
    }
}
