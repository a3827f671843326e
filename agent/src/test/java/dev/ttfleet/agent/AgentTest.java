package dev.ttfleet.agent;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.config.Allocation;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentTest {
    @Test
    void startsAndStopsBeforeItsTokenExistsAndKeepsItsDataFolderToItself(@TempDir Path folder) throws IOException {
        AgentConfig config = AgentConfig.DEFAULT.withHardware(null, folder, AgentConfig.Resets.DEFAULT);
        // With no token file, the agent contacts nobody.
        var options = new AgentOptions(
                "http://127.0.0.1:1",
                folder.resolve("absent"),
                folder.resolve("data"),
                "h",
                config,
                0,
                0,
                null,
                Allocation.OWN_HOST);
        try (Agent agent = Agent.start(options)) {
            assertThatThrownBy(() -> Agent.start(options)).hasMessageContaining("is in use by agent h");
            agent.drain();
            Agent.start(options).close();
        }
    }
}
