package dev.ttfleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.command.service.AgentCommand;
import dev.ttfleet.cli.command.service.CoordinatorCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The files that the packages put in /etc, through the parsers that will read them. */
class SampleConfigurationTest {
    private static final Path DEPLOY = Path.of("../deploy");

    @Test
    void theAgentsFileChangesNothingAndEveryKeyInItIsReal(@TempDir Path folder) throws IOException {
        Path sample = DEPLOY.resolve("etc/agent.yaml");
        String uncommented = Files.readString(sample)
                .replaceAll("(?m)^#(?=\\w)", "")
                .replace("/opt/tenstorrent/bin/tt-smi", "/bin/sh")
                .replace("/opt/ttsim/libttsim_wh.so", "/bin/sh");

        assertThat(AgentCommand.configIn(sample)).isEqualTo(AgentConfig.DEFAULT);
        AgentConfig config = AgentCommand.configIn(Files.writeString(folder.resolve("agent.yaml"), uncommented));
        assertThat(config.labels()).containsEntry("rack", "a1");
        assertThat(config.drainTimeout()).isEqualTo(AgentConfig.DEFAULT.drainTimeout());
    }

    @Test
    void theServicesFlagsAreRealAndTheirPortsAreFixedAndApart() throws IOException {
        var ports = new ArrayList<Integer>();
        for (Subcommand command : List.of(new CoordinatorCommand(), new AgentCommand())) {
            String name = Ttfleet.nameOf(command.getClass());
            String unit = Files.readString(DEPLOY.resolve("systemd/ttfleet-" + name + ".service"))
                    .replace("\\\n", "");
            String flags = group("TTFLEET_FLAGS=\"(.*)\"", Files.readString(DEPLOY.resolve("etc/" + name + ".env")));
            String arguments =
                    group("ExecStart=ttfleet " + name + " (.*)", unit).replace("$TTFLEET_FLAGS", flags);

            new CommandLine(command)
                    .parseArgs(arguments.split(" +", -1)).matchedOptions().stream()
                            .filter(it -> it.longestName().endsWith("-port"))
                            .forEach(it -> ports.add(it.getValue()));
        }

        assertThat(ports).hasSize(5).doesNotHaveDuplicates().doesNotContain(0);
        String guide = Files.readString(Path.of("../docs/deploy.md"));
        ports.forEach(port -> assertThat(guide).contains("| " + port + " |"));
    }

    private static String group(String pattern, String text) {
        return Pattern.compile("(?m)^" + pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
