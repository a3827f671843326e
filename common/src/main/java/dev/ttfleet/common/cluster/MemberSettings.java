package dev.ttfleet.common.cluster;

import com.hazelcast.config.ClassFilter;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MultiMapConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.PemTrustOptions;
import java.net.Inet6Address;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The settings of every Hazelcast member and every bus. Hazelcast's defaults send multicast, probe cloud metadata
 * addresses and phone home, so no member may be made from any other configuration.
 */
final class MemberSettings {
    static final String ROLE = "role";
    static final String COORDINATOR = "coordinator";

    private MemberSettings() {}

    /**
     * Settings for a member that has never been seen before.
     *
     * @param coordinator its {@code host:port} for an agent, which is a lite member; null for the coordinator itself
     */
    static Config hazelcast(String cluster, MemberAddress place, @Nullable String coordinator) {
        var config = new Config().setClusterName(cluster).setLiteMember(coordinator != null);
        config.getMemberAttributeConfig()
                .setAttribute("__vertx.nodeId", UUID.randomUUID().toString())
                .setAttribute(ROLE, coordinator == null ? COORDINATOR : "agent");
        config.addMultiMapConfig(
                new MultiMapConfig("__vertx.subs").setValueCollectionType(MultiMapConfig.ValueCollectionType.SET));
        network(config, place, coordinator);
        harden(config);
        tune(config);
        return config;
    }

    /** Mutual TLS, with peers whose certificates one CA signed. */
    static EventBusOptions bus(MemberAddress place, Identity identity, X509Certificate trusted) {
        var bus = new EventBusOptions()
                .setHost(Addresses.text(place.bound()))
                .setPort(place.busPort())
                .setClusterPublicHost(place.advertised())
                .setClusterPingInterval(2000)
                .setClusterPingReplyInterval(4000)
                .setConnectTimeout(3000)
                .setSsl(true)
                .setClientAuth(ClientAuth.REQUIRED)
                .setKeyCertOptions(identity.options())
                .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(Keys.pem(trusted))))
                // It defaults to true, which would send messages to a peer with any certificate.
                .setTrustAll(false);
        bus.setEnabledSecureTransportProtocols(Set.of("TLSv1.3"));
        // An agent's JVM has only the quick compiler, which does not use the CPU's AES. Without that, ChaCha20 is
        // faster.
        bus.addEnabledCipherSuite("TLS_CHACHA20_POLY1305_SHA256").addEnabledCipherSuite("TLS_AES_256_GCM_SHA384");
        return bus;
    }

    private static void network(Config config, MemberAddress place, @Nullable String coordinator) {
        String bound = Addresses.text(place.bound());
        var endpoint = new ServerSocketEndpointConfig()
                .setPort(place.clusterPort())
                .setPortAutoIncrement(false)
                .setReuseAddress(true);
        endpoint.getInterfaces().setEnabled(true).addInterface(bound);
        if (!place.advertised().equals(bound)) {
            endpoint.setPublicAddress(place.advertised());
        }
        // With only a member endpoint there is no client protocol, REST or Memcache.
        config.getAdvancedNetworkConfig().setEnabled(true).setMemberEndpointConfig(endpoint);
        for (JoinConfig join : List.of(
                config.getNetworkConfig().getJoin(),
                config.getAdvancedNetworkConfig().getJoin())) {
            join.getMulticastConfig().setEnabled(false);
            join.getAutoDetectionConfig().setEnabled(false);
            join.getTcpIpConfig().setEnabled(true).setMembers(coordinator == null ? List.of() : List.of(coordinator));
        }
        config.setProperty("hazelcast.phone.home.enabled", "false");
        config.setProperty("hazelcast.socket.bind.any", "false");
        config.setProperty("hazelcast.local.localAddress", bound);
        config.setProperty("hazelcast.prefer.ipv4.stack", String.valueOf(!(place.bound() instanceof Inet6Address)));
    }

    private static void harden(Config config) {
        config.getJetConfig().setEnabled(false).setResourceUploadEnabled(false);
        config.getManagementCenterConfig()
                .setScriptingEnabled(false)
                .setConsoleEnabled(false)
                .setDataAccessEnabled(false);
        config.getMetricsConfig().setEnabled(false);
        config.getSerializationConfig()
                .setJavaSerializationFilterConfig(
                        allowing("io.vertx.spi.cluster.hazelcast.", "com.hazelcast.", "java.lang.", "java.util.", "["));
        // An empty list would allow every class.
        config.getSerializationConfig()
                .getCompactSerializationConfig()
                .setZeroConfigFilter(allowing("no.such.prefix."));
    }

    private static JavaSerializationFilterConfig allowing(String... prefixes) {
        return new JavaSerializationFilterConfig()
                .setDefaultsDisabled(true)
                .setWhitelist(new ClassFilter().addPrefixes(prefixes));
    }

    /** Quick to notice a lost peer and to join, and with few threads, since the cluster holds only addresses. */
    private static void tune(Config config) {
        config.setProperty("hazelcast.logging.type", "slf4j")
                .setProperty("hazelcast.shutdownhook.enabled", "false")
                .setProperty("hazelcast.health.monitoring.level", "OFF")
                // Each member sends each other one a heartbeat, and another four times in each call timeout.
                .setProperty("hazelcast.heartbeat.interval.seconds", "3")
                .setProperty("hazelcast.operation.call.timeout.millis", "12000")
                .setProperty("hazelcast.max.no.heartbeat.seconds", "10")
                .setProperty("hazelcast.connection.monitor.max.faults", "1")
                .setProperty("hazelcast.merge.first.run.delay.seconds", "2")
                .setProperty("hazelcast.merge.next.run.delay.seconds", "2")
                .setProperty("hazelcast.wait.seconds.before.join", "0")
                .setProperty("hazelcast.max.join.seconds", "10")
                .setProperty("hazelcast.mastership.claim.timeout.seconds", "10")
                .setProperty("hazelcast.partition.count", "7")
                .setProperty("hazelcast.operation.thread.count", "2")
                .setProperty("hazelcast.operation.generic.thread.count", "2")
                .setProperty("hazelcast.event.thread.count", "2")
                .setProperty("hazelcast.io.thread.count", "1");
    }
}
