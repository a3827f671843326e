package dev.ttfleet.agent.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Configurations for tests. */
public final class Configs {
    private Configs() {}

    /** The defaults, but for where the boards are and how they are reset. */
    public static AgentConfig withHardware(@Nullable Path ttSmi, Path systemRoot, AgentConfig.Resets resets) {
        AgentConfig usual = AgentConfig.DEFAULT;
        return new AgentConfig(
                ttSmi,
                systemRoot,
                usual.maxBuilds(),
                usual.allowFixer(),
                usual.labels(),
                usual.env(),
                usual.passEnv(),
                usual.fixerEnv(),
                usual.wrapper(),
                usual.stop(),
                resets,
                usual.disk(),
                usual.drainTimeout(),
                usual.cpuSeats());
    }
}
