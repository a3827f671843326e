package dev.ttfleet.agent.run;

import dev.ttfleet.agent.jit.CodeHashes;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.agent.workspace.Origin;
import dev.ttfleet.agent.workspace.Workspaces;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What all of a host's attempts share.
 *
 * @param environment what builds and tests start from: the agent's own, filtered, and its configured {@code env}
 * @param fixerEnvironment what a fixer gets besides; null if the host allows none
 * @param pluginFolder holds the pytest plugin, and the files that it appends to
 * @param grace how long a run may go on after a halt, since killing it costs a reset
 */
record RunContext(
        String name,
        Map<String, String> environment,
        @Nullable Map<String, String> fixerEnvironment,
        Processes processes,
        Workspaces workspaces,
        Origin origin,
        CodeHashes codeHashes,
        Cpus cpus,
        Path pluginFolder,
        Duration grace,
        ArtefactOutbox artefacts) {}
