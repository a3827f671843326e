package dev.ttfleet.agent.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An agent's configuration file, with the defaults filled in.
 *
 * @param ttSmi null to find it on {@code PATH} at start
 * @param systemRoot where {@code sys/}, {@code proc/driver/} and {@code dev/tenstorrent/} are read
 * @param maxBuilds builds at a time
 * @param env set for builds and tests
 * @param passEnv names of the agent's own variables that builds and tests get; logs hide all but the harmless values
 * @param fixerEnv the same, for the fixer alone; their values appear in no log
 * @param wrapper a shell command that runs the program in {@code "$@"}, for instance in a container; builds and tests
 *     go through it
 * @param stop a shell command that runs on every kill, to end what the wrapper started outside the process tree
 * @param cpuSeats how many units that need no board run at a time
 */
public record AgentConfig(
        @Nullable Path ttSmi,
        Path systemRoot,
        int maxBuilds,
        boolean allowFixer,
        Map<String, String> labels,
        Map<String, String> env,
        List<String> passEnv,
        List<String> fixerEnv,
        @Nullable String wrapper,
        @Nullable String stop,
        Resets resets,
        Disk disk,
        Duration drainTimeout,
        int cpuSeats,
        List<Simulator> simulators) {

    public static final AgentConfig DEFAULT = new AgentConfig(
            null,
            Path.of("/"),
            1,
            false,
            Map.of(),
            Map.of(),
            List.of(),
            List.of(),
            null,
            null,
            Resets.DEFAULT,
            Disk.DEFAULT,
            Duration.ofSeconds(60),
            // Most of a host's CPUs are left to builds, and to tests whose timing matters.
            Math.max(1, Math.min(16, Runtime.getRuntime().availableProcessors() / 4)),
            List.of());

    /**
     * So many ttsim boards.
     *
     * @param path the library, or the folder that an older tt-metal starts its simulator from
     */
    public record Simulator(String arch, Path path, int count) {}

    /**
     * How boards are recovered.
     *
     * @param command a shell command that runs in place of tt-smi
     * @param approval whether each reset waits for {@code ttfleet boards reset}
     * @param timeout for the reset command
     * @param triage a shell command that runs on a hung board before its reset
     * @param healthCheck a shell command that runs on each board after a reset, and must exit with 0
     * @param checkTimeout for the triage and for the health check
     * @param recheck how often a quarantined board is looked at again
     */
    public record Resets(
            ResetGroups groups,
            @Nullable String command,
            boolean approval,
            Duration timeout,
            @Nullable String triage,
            @Nullable String healthCheck,
            Duration checkTimeout,
            Duration recheck) {
        public static final Resets DEFAULT = new Resets(
                ResetGroups.HOST,
                null,
                false,
                Duration.ofMinutes(10),
                null,
                null,
                Duration.ofMinutes(5),
                Duration.ofMinutes(10));
    }

    /**
     * How much of the disk the agent may use.
     *
     * @param budget bytes for build folders, views and caches together; {@link Long#MAX_VALUE} for no limit
     * @param minFree the host takes no work while its data folder has fewer bytes free
     * @param maxBuildFolders how many build folders are kept
     */
    public record Disk(long budget, long minFree, int maxBuildFolders) {
        public static final Disk DEFAULT = new Disk(Long.MAX_VALUE, 1L << 30, 8);
    }

    /** Whether the boards are files of a simulated lab. */
    public boolean simulated() {
        return !systemRoot.equals(Path.of("/"));
    }

    /** The same on other hardware. */
    public AgentConfig withHardware(@Nullable Path otherSmi, Path otherRoot, Resets otherResets) {
        return with(otherSmi, otherRoot, otherResets, env, simulators);
    }

    public AgentConfig withSimulators(List<Simulator> others) {
        return with(ttSmi, systemRoot, resets, env, others);
    }

    /** The same with more variables for builds and tests. Its own win. */
    public AgentConfig withEnv(Map<String, String> more) {
        var all = new HashMap<>(more);
        all.putAll(env);
        return with(ttSmi, systemRoot, resets, Map.copyOf(all), simulators);
    }

    private AgentConfig with(
            @Nullable Path otherSmi,
            Path otherRoot,
            Resets otherResets,
            Map<String, String> otherEnv,
            List<Simulator> otherSimulators) {
        return new AgentConfig(
                otherSmi,
                otherRoot,
                maxBuilds,
                allowFixer,
                labels,
                otherEnv,
                passEnv,
                fixerEnv,
                wrapper,
                stop,
                otherResets,
                disk,
                drainTimeout,
                cpuSeats,
                otherSimulators);
    }
}
