package dev.ttfleet.coordinator.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.coordinator.api.http.HttpError;
import org.junit.jupiter.api.Test;

class VersionsTest {
    private final Versions versions = new Versions();

    private void enrol(int protocol) {
        versions.check(Json.read(
                "{\"protocol\": %d, \"host\": \"rack\\n1\", \"public_key\": {}}".formatted(protocol), JsonNode.class));
    }

    @Test
    void anAgentOfAnotherProtocolIsToldWhichSideToUpgradeWhateverElseItSends() {
        assertThatThrownBy(() -> enrol(Protocol.VERSION + 1))
                .hasMessageEndingWith("upgrade ttfleet on the coordinator's host");
        assertThatThrownBy(() -> enrol(Protocol.VERSION - 1))
                .hasMessageEndingWith("upgrade ttfleet on rack?1")
                .isInstanceOfSatisfying(
                        HttpError.class, e -> assertThat(e.status()).isEqualTo(Protocol.OUTDATED));
        assertThat(versions.refusalOf("rack?1")).isPresent();

        enrol(Protocol.VERSION);
        assertThat(versions.refusalOf("rack?1")).isEmpty();
    }
}
