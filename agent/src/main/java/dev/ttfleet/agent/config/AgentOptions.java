package dev.ttfleet.agent.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code agent} command is given.
 *
 * @param server the coordinator's URL
 * @param tokenFile need not exist yet, as the agent waits for it; or {@link #INPUT}
 * @param name the host's name in the fleet
 * @param clusterPort 0 for a free one
 * @param busPort 0 for a free one
 * @param advertise the address at which the coordinator reaches this host; null to work it out
 */
public record AgentOptions(
        String server,
        Path tokenFile,
        Path data,
        String name,
        AgentConfig config,
        int clusterPort,
        int busPort,
        @Nullable String advertise,
        Allocation allocation) {
    /** Stands for standard input, which the agent reads once and closes, so that no test can read the token after it. */
    public static final Path INPUT = Path.of("-");

    public boolean tokenIsOnInput() {
        return tokenFile.equals(INPUT);
    }
}
