package dev.ttfleet.cli.command.service;

import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.doctor.Doctor;
import dev.ttfleet.agent.doctor.DoctorOptions;
import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.doctor.DoctorOutput;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.terminal.Keyboard;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        header = "Check whether this host is fit to run an agent, and say how to mend it.",
        description =
                "Run it as the agent's user, with the agent's flags; what no flag names is skipped. Without --hardware "
                        + "it changes nothing, and is safe beside a running agent. It exits with 1 after a fault, and with 3 if a check could not be made.",
        footer = {
            "  ttfleet doctor",
            "  ttfleet doctor --server https://10.0.0.5:7570 --token-file agent.token \\%n      --data /var/lib/ttfleet-agent --config agent.yaml",
            "  ttfleet doctor --hardware --config agent.yaml --metal ~/tt-metal"
        })
public final class DoctorCommand extends Subcommand {
    @Option(names = "--config", paramLabel = "FILE", description = "The agent's configuration.")
    private @Nullable Path config;

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "The coordinator, to check ports and the clock against.")
    private @Nullable String server;

    @Option(names = "--token-file", paramLabel = "FILE", description = "Holds the agent's token; goes with --server.")
    private @Nullable Path tokenFile;

    @Option(names = "--data", paramLabel = "DIR", description = "The agent's data folder, which need not exist yet.")
    private @Nullable Path data;

    @Option(names = "--name", paramLabel = "NAME", description = "As for the agent.")
    private @Nullable String name;

    @Option(names = "--cluster-port", paramLabel = "PORT", description = "As for the agent.")
    private int clusterPort;

    @Option(names = "--bus-port", paramLabel = "PORT", description = "As for the agent.")
    private int busPort;

    @Option(names = "--advertise", paramLabel = "HOST", description = "As for the agent.")
    private @Nullable String advertise;

    @Option(names = "--metrics", paramLabel = "[HOST:]PORT", description = "As for the agent.")
    private @Nullable String metrics;

    @Option(
            names = "--hardware",
            description = "Also try tt-smi on the cards, if the whole host is idle. Asks before a reset.")
    private boolean hardware;

    @Option(
            names = "--board",
            paramLabel = "BOARD",
            description = "With --hardware: the board whose group is reset (default: the first).")
    private @Nullable String board;

    @Option(
            names = "--metal",
            paramLabel = "DIR",
            description = "A tt-metal checkout, to look in for the log texts that verdicts rest on.")
    private @Nullable Path metal;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        DoctorOptions options = options();
        var findings = new DoctorOutput(terminal(), json, options.name(), options.config());
        Path scratch = shell().environment().newScratchFolder("ttfleet-doctor-");
        try (var doctor = new Doctor(options, scratch, findings)) {
            List<Survey.Sighting> boards = doctor.examine();
            if (hardware) {
                doctor.tryHardware(boards, board, this::refusal, terminal()::note);
            }
            if (hardware || metal != null) {
                doctor.readMetal(metal);
            }
        } finally {
            Folders.delete(scratch);
        }
        return findings.finish();
    }

    private DoctorOptions options() throws IOException {
        if ((server == null) != (tokenFile == null)) {
            throw new BadInputException("--server and --token-file go together; give both or neither");
        }
        if (board != null && !hardware) {
            throw new BadInputException("--board goes with --hardware");
        }
        if (metal != null && !Files.isDirectory(metal.resolve("tt_metal"))) {
            throw new BadInputException("--metal: " + metal + " is not a tt-metal checkout; it has no folder tt_metal");
        }
        if (clusterPort != 0 && clusterPort == busPort) {
            throw new BadInputException("--cluster-port and --bus-port must differ");
        }
        if (server != null) {
            AgentCommand.checkServer(server);
        }
        return new DoctorOptions(
                name == null ? Environment.hostName() : name,
                AgentCommand.configIn(config),
                shell().environment().variables(),
                data == null ? null : data.toAbsolutePath().normalize(),
                server,
                tokenFile == null ? null : AgentCommand.absoluteOrInput(tokenFile),
                new DoctorOptions.Ports(
                        AgentCommand.checkedPort("--cluster-port", clusterPort),
                        AgentCommand.checkedPort("--bus-port", busPort),
                        advertise,
                        metrics == null ? null : AgentCommand.address(metrics)));
    }

    private Optional<String> refusal(String question) {
        if (!Keyboard.present()) {
            return Optional.of("a reset needs a yes, and standard input is not a terminal");
        }
        if (!Keyboard.saysYes(terminal(), question)) {
            return Optional.of("the answer was not yes");
        }
        // A reset that is cut short can leave the card off the bus.
        StopSignal unused = shell().signals().get();
        terminal().note("Resetting. This can take minutes, and only a second Ctrl-C cuts it short.");
        return Optional.empty();
    }
}
