package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.SimulatedBoard;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFleet.class)
class ReserveIT {
    @Test
    void aBoardIsLentWithItsAddressAndComesBackWhenReleasedOrOnTime(Fleet fleet) throws IOException {
        SimulatedBoard board = fleet.host("alpha").boards().get(1);
        Ran reserved = fleet.ttfleet("boards", "reserve", board.serial(), "--for", "2h")
                .exited(0);
        assertThat(reserved.out()).isEqualTo("export TT_VISIBLE_DEVICES=" + board.pci() + "\n");
        assertThat(reserved.err()).contains("on alpha is yours until", "TT_VISIBLE_DEVICES=" + board.node());

        JsonNode other = fleet.ttfleet("boards", "reserve", "alpha", "--for", "2s", "--json")
                .exited(0)
                .json();
        assertThat(other.path("id").asText())
                .isEqualTo(fleet.host("alpha").boards().get(0).serial());
        assertThat(other.path("state").asText()).isEqualTo("reserved");
        assertThat(other.path("temperature").asDouble()).isBetween(40.0, 60.0);
        assertThat(fleet.ttfleet("boards", "reserve", "--type", "p150a")
                        .exited(2)
                        .err())
                .contains("no p150a board");

        fleet.ttfleet("boards", "release", board.serial()).exited(0);
        Fleet.eventually("both boards to come back")
                .atMost(Duration.ofSeconds(20))
                .until(() -> fleet.api().boardsJson().findValuesAsText("state").stream()
                        .allMatch("idle"::equals));
    }
}
