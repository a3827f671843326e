package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A real agent enrols through a relay that changes its protocol's number, which stands for another release on either side. */
@ExtendWith(SharedFleet.class)
class VersionsIT {
    @TempDir
    Path folder;

    private volatile int agentIsAheadBy;

    private void relay(HttpExchange exchange, String url) throws IOException {
        var enrolment = Json.read(exchange.getRequestBody().readAllBytes(), ObjectNode.class)
                .put("protocol", Protocol.VERSION + agentIsAheadBy);
        var coordinator = new Server(
                url, exchange.getRequestHeaders().getFirst("Authorization").replace("Bearer ", ""));
        try (exchange) {
            int status = 200;
            Object reply;
            try {
                reply = coordinator.post(Protocol.ENROL, enrolment, JsonNode.class);
            } catch (RefusedException e) {
                status = e.status();
                reply = Map.of("error", e.getMessage());
            }
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(Json.bytes(reply));
        }
    }

    @Test
    void aNewerAgentWaitsForItsCoordinatorAndOneThatIsOvertakenExits(Fleet fleet) throws IOException {
        HttpServer relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String url = fleet.variables().get("TTFLEET_SERVER");
        relay.createContext(Protocol.ENROL, exchange -> relay(exchange, url));
        relay.start();
        fleet.process("beta").sigterm();
        fleet.process("beta").awaitExit();
        agentIsAheadBy = 1;
        try (var agent = new Launched(
                folder,
                "beta",
                Map.of(),
                "agent",
                "--name",
                "beta",
                "--data",
                fleet.data("beta"),
                "--server",
                "http://127.0.0.1:" + relay.getAddress().getPort(),
                "--token-file",
                fleet.data(Fleet.COORDINATOR).resolve("agent.token"),
                "--config",
                fleet.host("beta").agentConfig())) {
            Fleet.eventually("the refusal")
                    .until(() -> agent.err().contains("upgrade ttfleet on the coordinator's host"));
            assertThat(fleet.process(Fleet.COORDINATOR).err())
                    .containsOnlyOnce("upgrade ttfleet on the coordinator's host");
            agentIsAheadBy = 0;
            Fleet.eventually("it to join by itself").until(() -> agent.err().contains("Connected to"));

            fleet.process(Fleet.COORDINATOR).close();
            agentIsAheadBy = -1;
            fleet.start(Fleet.COORDINATOR);

            assertThat(agent.awaitExit().exited(3).err().lines())
                    .last()
                    .asString()
                    .startsWith("ttfleet: the agent on beta")
                    .contains("upgrade ttfleet on beta");
            assertThat(fleet.process(Fleet.COORDINATOR).err()).contains("upgrade ttfleet on beta");
            assertThat(fleet.ttfleet("boards").exited(0).out().lines().filter(it -> it.contains(" beta ")))
                    .hasSize(2)
                    .allMatch(it -> it.contains("offline") && it.contains("speaks protocol"));
        } finally {
            relay.stop(0);
        }
    }
}
