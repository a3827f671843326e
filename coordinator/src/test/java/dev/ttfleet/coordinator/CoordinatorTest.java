package dev.ttfleet.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.api.TokenRequest;
import dev.ttfleet.common.api.TokenView;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoordinatorTest {
    @TempDir
    Path data;

    @Test
    void takenPortIsNamedAndLeavesTheFolderFreeForTheNextStart() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var options = new CoordinatorOptions(
                    data, "127.0.0.1", taken.getLocalPort(), 0, 0, null, null, null, null, null, null, null);
            assertThatThrownBy(() -> Coordinator.start(options))
                    .hasMessageContainingAll("127.0.0.1:" + taken.getLocalPort(), "in use", "--port");
        }
        try (Coordinator coordinator = Coordinator.start(CoordinatorOptions.local(data))) {
            assertThatThrownBy(() -> Coordinator.start(CoordinatorOptions.local(data)))
                    .hasMessageStartingWith("another coordinator");
            var admin = new Server(coordinator.url(), Files.readString(data.resolve("admin.token")));
            assertThat(admin.healthy()).isTrue();
            assertThat(new Server(coordinator.url(), "").bytes("/metrics"))
                    .asString(StandardCharsets.UTF_8)
                    .contains("ttfleet_boards{state=\"idle\"} 0", "jvm_memory_used_bytes", "vertx_eventbus_handlers");

            TokenView made =
                    admin.post("/api/v1/tokens", new TokenRequest("ada@lab", Role.USER, null), TokenView.class);
            var user = new Server(coordinator.url(), made.token());
            assertThat(user.list("/api/v1/boards", BoardView[].class)).isEmpty();
            assertThatThrownBy(() -> user.bytes("/api/v1/tokens")).hasMessageContaining("needs the role admin");
            admin.delete("/api/v1/tokens/" + Server.encode("ada@lab"));
            assertThatThrownBy(() -> user.bytes("/api/v1/boards")).hasMessageContaining("revoked");

            var agent = new Server(coordinator.url(), Files.readString(data.resolve("agent.token")));
            assertThatThrownBy(() -> agent.post(Protocol.ENROL, Admission.class))
                    .isInstanceOfSatisfying(
                            RefusedException.class, e -> assertThat(e.status()).isEqualTo(400));
        }
    }

    @Test
    void dataThatIsAFileIsNamed() throws IOException {
        Path file = Files.createFile(data.resolve("file"));
        assertThatThrownBy(() -> Coordinator.start(CoordinatorOptions.local(file)))
                .hasMessageStartingWith("--data " + file + " is not a folder");
    }
}
