package dev.ttfleet.cli.command.service;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.shell.Systemd;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "lab",
        header = "Simulate boards on this host, to try a fleet without cards.",
        description =
                "Writes DIR/HOST/agent.yaml, which gives an agent the simulated boards, and DIR/untilize.yaml, a sweep "
                        + "with planted faults. Then it does the driver's part until Ctrl-C. Run the agent as the same user.",
        footer = {"  ttfleet lab ~/lab", "  ttfleet lab ~/lab alpha beta --boards 4", "  ttfleet lab sample --boards 0"
        })
public final class LabCommand extends Subcommand {
    private static final int MOST_BOARDS = 64;

    @Parameters(index = "0", paramLabel = "DIR", description = "For its files. A lab that is there already goes on.")
    private Path folder = Path.of("");

    @Parameters(
            index = "1..*",
            paramLabel = "HOST",
            description = "A name for each simulated host, from which its serials are made (default: this host's).")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = "--boards",
            paramLabel = "N",
            description = "The boards of each host (default: 2). With 0 it writes only the sweep, and exits.")
    private int boards = 2;

    @Override
    public Integer call() throws IOException {
        if (boards < 0 || boards > MOST_BOARDS) {
            throw new BadInputException("--boards must be from 0 to " + MOST_BOARDS + ", not " + boards);
        }
        List<String> names = hosts.isEmpty() ? List.of(Environment.hostName()) : hosts;
        names.forEach(name -> check(name, names));
        Path root = UserFiles.writableFolder(folder);
        Path sweep = sweepIn(root);
        if (boards == 0) {
            terminal().say("The sample sweep is " + ShellWord.of(sweep));
            return ExitCode.DONE;
        }
        StopSignal stop = shell().signals().get();
        try (var lab = new Lab(root)) {
            var lines = new ArrayList<>(List.of("The simulated lab is ready, and runs until Ctrl-C."));
            for (String name : names) {
                lines.add("  ttfleet agent --name %s --config %s ..."
                        .formatted(name, ShellWord.of(lab.keepHost(name, boards).agentConfig())));
            }
            lines.add("  ttfleet submit " + ShellWord.of(sweep) + " --wait");
            terminal().say(String.join("\n", lines));
            Systemd.tellReady(shell());
            stop.await();
        }
        return ExitCode.DONE;
    }

    private static void check(String name, List<String> names) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,63}")) {
            throw new BadInputException("'" + name + "' is not a host's name: use letters, digits, dots, _ and -");
        }
        if (names.indexOf(name) != names.lastIndexOf(name)) {
            throw new BadInputException("the host " + name + " is named twice");
        }
    }

    private static Path sweepIn(Path root) throws IOException {
        Path sweep = root.resolve("untilize.yaml");
        if (Files.exists(sweep)) {
            return sweep;
        }
        if (Files.exists(root.resolve("untilize"))) {
            throw new BadInputException(root.resolve("untilize") + " is in the way; give the lab a folder of its own");
        }
        return new UntilizeStory().stage(root);
    }
}
