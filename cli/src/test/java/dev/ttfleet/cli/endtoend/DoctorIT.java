package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.agent.host.DataFolder;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.http.ServerUrl;
import dev.ttfleet.common.link.DialBack;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class DoctorIT {
    private static Ran doctor(Fleet fleet, String token, Object... flags) {
        Map<String, String> variables = fleet.variables();
        variables.put("PATH", System.getenv("PATH"));
        return Ran.command(
                variables,
                Stream.concat(
                                Stream.of(
                                        "doctor",
                                        "--server",
                                        variables.get("TTFLEET_SERVER"),
                                        "--token-file",
                                        fleet.data(Fleet.COORDINATOR).resolve(token),
                                        "--config",
                                        fleet.host("alpha").agentConfig()),
                                Stream.of(flags))
                        .toArray());
    }

    @Test
    void portsAreShownBothWaysBesideAnAgentWhoseBoardsAreLeftAlone(Fleet fleet) throws IOException {
        List<String> resets = LabControls.resets(fleet.host("alpha"));
        String out = doctor(fleet, "agent.token", "--data", fleet.data("alpha"), "--hardware")
                .exited(3)
                .out();
        assertThat(out)
                .contains("takes the token", "cluster: this host reaches", "bus: this host reaches")
                .contains("cluster: the coordinator reaches", "bus: the coordinator reaches", "within 2 s")
                .contains("no card was reset, as the host may be in use: agent alpha", "0 faults")
                .doesNotContain("another --data");
        assertThat(LabControls.resets(fleet.host("alpha"))).isEqualTo(resets);
        assertThat(fleet.api().boardsJson().findValuesAsText("state")).containsOnly("idle");
    }

    @Test
    void aRunningAgentsFixedPortsAreTriedAsTheyAre(Fleet fleet, @TempDir Path data) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var unused = DataFolder.open(data, "gamma", Instant.now());
                var cluster = new ServerSocket(0, 5, loopback)) {
            int idle;
            try (var bus = new ServerSocket(0, 5, loopback)) {
                idle = bus.getLocalPort();
            }
            assertThat(doctor(
                                    fleet,
                                    "agent.token",
                                    "--data",
                                    data,
                                    "--cluster-port",
                                    cluster.getLocalPort(),
                                    "--bus-port",
                                    idle)
                            .exited(3)
                            .out())
                    .contains(
                            cluster.getLocalPort() + ", the running agent's",
                            idle + ", where the running agent is not listening");
        }
    }

    @Test
    void theCoordinatorCallsBackOnlyAnAgentAndOnlyAtItsOwnAddress(Fleet fleet) throws IOException {
        assertThat(doctor(fleet, "admin.token").exited(1).out()).contains("needs the role agent");
        assertThat(doctor(fleet, "agent.token", "--advertise", "127.0.0.2")
                        .exited(3)
                        .out())
                .contains("only the address that it sees, 127.0.0.1");
        String url = fleet.variables().get("TTFLEET_SERVER");
        var agent =
                new Server(url, Files.readString(fleet.data(Fleet.COORDINATOR).resolve("agent.token")));
        int own = ServerUrl.checked(url).getPort();
        assertThatThrownBy(() -> new Server(url, "").post(DialBack.ROUTE, new DialBack(own, own), JsonNode.class))
                .hasMessageContaining("no token");
        assertThatThrownBy(() -> agent.post(
                        DialBack.ROUTE,
                        Map.of("cluster_port", own, "bus_port", own, "address", "127.0.0.2"),
                        JsonNode.class))
                .hasMessageContaining("address is not a key");
        assertThatThrownBy(() -> agent.post(DialBack.ROUTE, new DialBack(own, 0), JsonNode.class))
                .hasMessageContaining("bus_port");
    }
}
