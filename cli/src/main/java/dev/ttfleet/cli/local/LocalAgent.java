package dev.ttfleet.cli.local;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentConfigFile;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Architectures;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the agent of a {@code --local} job is set up. It is kept for each job, so that a follow-up runs as its sweep did.
 *
 * @param config the absolute path of its configuration, if it has one
 * @param simulator with this, the agent has ttsim boards and leaves the host's cards alone
 * @param callersEnvironment whether tests get all the variables of the command itself
 */
public record LocalAgent(@Nullable String config, @Nullable Simulator simulator, boolean callersEnvironment) {
    /** Each is a whole test process with its compilers, which takes a core and a gigabyte or two. */
    private static final int MOST_SIMULATORS = 16;

    /** The agent sets these for each board, or they would make the boards share a folder, or reset every card. */
    private static final Set<String> WITHHELD = Set.of(
            "TT_METAL_SIMULATOR",
            "TT_METAL_LOGS_PATH",
            "TT_METAL_INSPECTOR_LOG_PATH",
            "TT_METAL_DISPATCH_TIMEOUT_COMMAND_TO_EXECUTE");

    public record Simulator(String arch, String path) {
        private static final String DESCRIPTOR = "soc_descriptor.yaml";
        private static final Pattern ARCH_NAME = Pattern.compile("(?m)^arch_name:\\s*[\"']?(\\w+)");

        /** Its architecture is that of the SoC descriptor beside it, or else the one that its path names. */
        public static Simulator at(Path typed) throws IOException {
            Path path = typed.toAbsolutePath().normalize();
            if (!Files.exists(path)) {
                throw new BadInputException(
                        "there is no simulator at " + path + "; give ttsim's library, such as libttsim_wh.so");
            }
            Path descriptor = Files.isDirectory(path) ? path.resolve(DESCRIPTOR) : path.resolveSibling(DESCRIPTOR);
            var words = new ArrayList<String>();
            if (Files.isRegularFile(descriptor)) {
                ARCH_NAME
                        .matcher(Files.readString(descriptor, StandardCharsets.ISO_8859_1))
                        .results()
                        .forEach(it -> words.add(it.group(1)));
            }
            var parts = new ArrayList<>(List.of(path.toString().split("[/_.-]", -1)));
            Collections.reverse(parts);
            words.addAll(parts);
            String found = words.stream()
                    .flatMap(it -> Architectures.named(it).stream())
                    .findFirst()
                    .orElseThrow(
                            () -> new BadInputException(
                                    "cannot tell whether " + path
                                            + " simulates Wormhole or Blackhole; put the chip's soc_descriptor.yaml beside it, as ttsim's README says"));
            return new Simulator(found, path.toString());
        }
    }

    /** As the job's was, or the plain default for a job that left no record. */
    public static LocalAgent of(Path data, String job) throws IOException {
        Path file = file(data, job);
        return Files.exists(file)
                ? Json.read(Files.readAllBytes(file), LocalAgent.class)
                : new LocalAgent(null, null, false);
    }

    public void keepFor(Path data, String job) throws IOException {
        Files.createDirectories(file(data, job).getParent());
        AtomicFile.writeDurably(file(data, job), Json.bytes(this));
    }

    private static Path file(Path data, String job) {
        return data.resolve("jobs").resolve(job + ".json");
    }

    public AgentConfig configure(Path data, Environment environment) {
        AgentConfig agent = config == null ? AgentConfig.DEFAULT : AgentConfigFile.read(Path.of(config));
        if (callersEnvironment) {
            var variables = new HashMap<>(environment.variables());
            variables.keySet().removeAll(WITHHELD);
            agent = agent.withEnv(variables);
        }
        if (simulator == null) {
            return agent;
        }
        int count = Math.min(MOST_SIMULATORS, Runtime.getRuntime().availableProcessors());
        return agent.withHardware(null, UserFiles.writableFolder(data.resolve("no-cards")), agent.resets())
                .withSimulators(List.of(new AgentConfig.Simulator(simulator.arch(), Path.of(simulator.path()), count)));
    }
}
