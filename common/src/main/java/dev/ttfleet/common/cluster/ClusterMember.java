package dev.ttfleet.common.cluster;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import dev.ttfleet.common.tls.Identity;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.micrometer.MetricsDomain;
import io.vertx.micrometer.MicrometerMetricsFactory;
import io.vertx.micrometer.MicrometerMetricsOptions;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.EnumSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Hazelcast member with a clustered Vert.x on it. The coordinator's is the only data member. An agent's is a
 * connection that it throws away, since Hazelcast's own merge leaves the bus with stale routes.
 */
public final class ClusterMember implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMember.class);
    private static final Duration START_LIMIT = Duration.ofSeconds(15);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);

    private final HazelcastInstance member;
    private final Vertx vertx;
    private final int busPort;

    private ClusterMember(HazelcastInstance member, Vertx vertx, int busPort) {
        this.busPort = busPort;
        this.member = member;
        this.vertx = vertx;
    }

    /** Starts the coordinator's node, whose bus talks to peers that {@code trusted} signed for. */
    public static ClusterMember found(
            String cluster, MemberAddress place, Identity identity, X509Certificate trusted, MeterRegistry meters)
            throws IOException {
        var busOnly = new MicrometerMetricsOptions().setEnabled(true);
        EnumSet.complementOf(EnumSet.of(MetricsDomain.EVENT_BUS)).forEach(busOnly::addDisabledMetricsCategory);
        return withBus(
                member(cluster, place, null),
                Vertx.builder().withMetrics(new MicrometerMetricsFactory(meters)),
                new VertxOptions().setEventLoopPoolSize(2).setMetricsOptions(busOnly),
                place,
                identity,
                trusted);
    }

    /** Starts an agent's node, and joins the coordinator's at {@code host:port}. */
    public static ClusterMember join(
            String cluster, String coordinator, MemberAddress place, Identity identity, X509Certificate trusted)
            throws IOException {
        HazelcastInstance member = member(cluster, place, coordinator);
        if (!hasCoordinator(member)) {
            member.getLifecycleService().terminate();
            throw new IOException(
                    "cannot join the cluster at " + coordinator + "; that port must be open to this host");
        }
        var small =
                new VertxOptions().setEventLoopPoolSize(1).setWorkerPoolSize(2).setInternalBlockingPoolSize(2);
        return withBus(member, Vertx.builder(), small, place, identity, trusted);
    }

    private static HazelcastInstance member(String cluster, MemberAddress place, @Nullable String coordinator)
            throws IOException {
        try {
            return Hazelcast.newHazelcastInstance(MemberSettings.hazelcast(cluster, place, coordinator));
        } catch (RuntimeException e) {
            throw new IOException(
                    "cannot start the cluster member on " + where(place, place.clusterPort()) + " (--cluster-port): "
                            + cause(e),
                    e);
        }
    }

    private static ClusterMember withBus(
            HazelcastInstance member,
            VertxBuilder builder,
            VertxOptions options,
            MemberAddress place,
            Identity identity,
            X509Certificate trusted)
            throws IOException {
        // Class path resolving would leave a cache folder behind at each kill.
        options.setEventBusOptions(MemberSettings.bus(place, identity, trusted))
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
        var manager = new DisposableClusterManager(member);
        Future<Vertx> starting =
                builder.with(options).withClusterManager(manager).buildClustered();
        try {
            return new ClusterMember(
                    member, await(starting, START_LIMIT), manager.getNodeInfo().port());
        } catch (IOException e) {
            member.getLifecycleService().terminate();
            starting.onSuccess(Vertx::close);
            throw new IOException(
                    "cannot start the bus on " + where(place, place.busPort()) + " (--bus-port): " + cause(e), e);
        }
    }

    /** Waits for a step of setting up, off the event loop. */
    public static <T> T await(Future<T> step, Duration limit) throws IOException {
        try {
            return step.toCompletionStage().toCompletableFuture().get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new IOException(cause(e), e);
        } catch (TimeoutException e) {
            throw new IOException("no answer within " + limit.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }

    public Vertx vertx() {
        return vertx;
    }

    public int clusterPort() {
        return member.getCluster().getLocalMember().getAddress().getPort();
    }

    public int busPort() {
        return busPort;
    }

    /** False is sure; true is not, since a route can be dead while the member list is whole. */
    public boolean seesCoordinator() {
        return hasCoordinator(member);
    }

    /** Leaves at once: a graceful exit would wait for peers that may be gone. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        member.getLifecycleService().terminate();
        try {
            await(vertx.close(), CLOSE_LIMIT);
        } catch (IOException e) {
            LOG.debug("Vert.x did not close cleanly", e);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean hasCoordinator(HazelcastInstance member) {
        if (member.getLifecycleService().isRunning()) {
            for (Member each : member.getCluster().getMembers()) {
                if (MemberSettings.COORDINATOR.equals(each.getAttribute(MemberSettings.ROLE))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String where(MemberAddress place, int port) {
        return Addresses.bracketed(Addresses.text(place.bound())) + (port == 0 ? "" : ":" + port);
    }

    private static String cause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null || cause.getMessage() == null ? String.valueOf(failure.getMessage()) : cause(cause);
    }
}
