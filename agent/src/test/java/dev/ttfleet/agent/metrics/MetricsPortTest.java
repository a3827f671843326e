package dev.ttfleet.agent.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.agent.host.HostMetrics;
import dev.ttfleet.common.http.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MetricsPortTest {
    @Test
    void servesTheAgentsSeriesBesideTheJvmsAndNamesATakenPort() throws IOException {
        InetSocketAddress address;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = new InetSocketAddress(free.getInetAddress(), free.getLocalPort());
        }
        var figures =
                CompletableFuture.completedFuture(new HostMetrics(List.of(), List.of(), List.of(), 3, Duration.ZERO));
        try (var unused = new MetricsPort(address, () -> figures)) {
            byte[] text = new Server("http://127.0.0.1:" + address.getPort(), "token").bytes("/metrics");
            assertThat(new String(text, StandardCharsets.UTF_8))
                    .contains(
                            "\nttfleet_agent_outbox_results 3.0\n",
                            "ttfleet_agent_attempts{state=\"held\"} 0.0",
                            "jvm_memory_used_bytes");
            assertThatThrownBy(() -> new MetricsPort(address, () -> figures)).hasMessageContaining("(--metrics)");
        }
    }
}
