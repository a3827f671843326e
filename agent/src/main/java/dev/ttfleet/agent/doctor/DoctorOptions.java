package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.config.AgentConfig;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The agent that a host is checked for: see {@link dev.ttfleet.agent.config.AgentOptions}. What is null is not checked.
 *
 * @param environment the agent's own variables
 */
public record DoctorOptions(
        String name,
        AgentConfig config,
        Map<String, String> environment,
        @Nullable Path data,
        @Nullable String server,
        @Nullable Path tokenFile,
        Ports ports) {
    /** A port of 0 is a free one. */
    public record Ports(
            int cluster,
            int bus,
            @Nullable String advertise,
            @Nullable InetSocketAddress metrics) {}
}
