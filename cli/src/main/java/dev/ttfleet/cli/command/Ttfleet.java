package dev.ttfleet.cli.command;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.command.fleet.BoardsCommand;
import dev.ttfleet.cli.command.fleet.PatchesCommand;
import dev.ttfleet.cli.command.fleet.TokenCommand;
import dev.ttfleet.cli.command.job.ArtefactsCommand;
import dev.ttfleet.cli.command.job.BisectCommand;
import dev.ttfleet.cli.command.job.EscalateCommand;
import dev.ttfleet.cli.command.job.InitCommand;
import dev.ttfleet.cli.command.job.JobsCommand;
import dev.ttfleet.cli.command.job.LogsCommand;
import dev.ttfleet.cli.command.job.MinimizeCommand;
import dev.ttfleet.cli.command.job.ReplayCommand;
import dev.ttfleet.cli.command.job.ReportCommand;
import dev.ttfleet.cli.command.job.RunCommand;
import dev.ttfleet.cli.command.job.SchemaCommand;
import dev.ttfleet.cli.command.job.SitesCommand;
import dev.ttfleet.cli.command.job.StatusCommand;
import dev.ttfleet.cli.command.job.SteerCommand;
import dev.ttfleet.cli.command.job.SubmitCommand;
import dev.ttfleet.cli.command.job.SweepCommand;
import dev.ttfleet.cli.command.job.WaitCommand;
import dev.ttfleet.cli.command.job.WatchCommand;
import dev.ttfleet.cli.command.service.AgentCommand;
import dev.ttfleet.cli.command.service.BackupCommand;
import dev.ttfleet.cli.command.service.CoordinatorCommand;
import dev.ttfleet.cli.command.service.DemoCommand;
import dev.ttfleet.cli.command.service.DoctorCommand;
import dev.ttfleet.cli.command.service.LabCommand;
import dev.ttfleet.cli.command.service.RestoreCommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.Shell;
import dev.ttfleet.cli.terminal.Terminal;
import dev.ttfleet.common.api.Release;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The root of the command line. */
@Command(
        name = "ttfleet",
        synopsisSubcommandLabel = "COMMAND",
        description = "Runs perturb sweeps and bisects on a fleet of hosts with Tenstorrent cards.",
        commandListHeading = "%nCommands:%n",
        footer = {
            "",
            "Start with 'ttfleet demo'. 'ttfleet COMMAND --help' has flags and examples.",
            "Clients read TTFLEET_SERVER and TTFLEET_TOKEN, then the keys server and token",
            "of ~/.config/ttfleet/client.yaml.",
            "",
            "Exit codes:",
            "  0  done and clean",
            "  1  done, with a finding or a failing test",
            "  2  bad usage or a bad job file",
            "  3  the work could not be done"
        })
public final class Ttfleet implements Subcommand.Root {
    static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            DemoCommand.class,
            SweepCommand.class,
            InitCommand.class,
            SchemaCommand.class,
            SitesCommand.class,
            RunCommand.class,
            SubmitCommand.class,
            BisectCommand.class,
            JobsCommand.class,
            StatusCommand.class,
            WatchCommand.class,
            WaitCommand.class,
            ReportCommand.class,
            LogsCommand.class,
            ArtefactsCommand.class,
            SteerCommand.Cancel.class,
            SteerCommand.Pause.class,
            SteerCommand.Resume.class,
            ReplayCommand.class,
            MinimizeCommand.class,
            EscalateCommand.class,
            BoardsCommand.class,
            PatchesCommand.class,
            TokenCommand.class,
            DoctorCommand.class,
            CoordinatorCommand.class,
            AgentCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            LabCommand.class,
            CompletionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 1000,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private final Shell shell;

    private Ttfleet(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Shell shell() {
        return shell;
    }

    /** Runs one command line, and returns its exit code. */
    public static int run(Shell shell, String... arguments) {
        Terminal terminal = shell.terminal();
        var line = new CommandLine(new Ttfleet(shell));
        commandsFor(arguments).forEach(line::addSubcommand);
        // Whatever follows the name of the program to run is that program's, with or without --.
        Stream.of("run", "sweep")
                .flatMap(it -> Stream.ofNullable(line.getSubcommands().get(it)))
                .forEach(it -> it.setStopAtPositional(true));
        line.getCommandSpec().versionProvider(() -> new String[] {"ttfleet " + Release.version()});
        var faults = new Faults(terminal);
        boolean colour =
                terminal.interactive() && shell.environment().get("NO_COLOR").isEmpty();
        line.setOut(new PrintWriter(terminal.out(), true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, StandardCharsets.UTF_8))
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        colour ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(faults)
                .setExecutionExceptionHandler(faults);
        if (arguments.length == 0) {
            line.usage(line.getErr());
            return ExitCode.BAD_USAGE;
        }
        if (arguments[0].equals("help")) {
            return run(
                    shell,
                    Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help"))
                            .toArray(String[]::new));
        }
        return line.execute(arguments);
    }

    /** Picocli takes a noticeable time to read each command, so it gets only the one that was typed. Help and completion need them all. */
    private static List<Class<? extends Subcommand>> commandsFor(String... arguments) {
        List<Class<? extends Subcommand>> typed = COMMANDS.stream()
                .filter(it -> it != CompletionCommand.class
                        && arguments.length > 0
                        && nameOf(it).equals(arguments[0]))
                .toList();
        return typed.isEmpty() ? COMMANDS : typed;
    }

    static String nameOf(Class<?> command) {
        return command.getAnnotation(Command.class).name();
    }
}
