package dev.ttfleet.cli;

import dev.ttfleet.cli.command.Ttfleet;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.Shell;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.terminal.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        var shell = new Shell(Terminal.ofThisProcess(), new Environment(System.getenv()), StopSignal::listen);
        // Left to itself the JVM would exit with 1, which scripts take for a finding.
        Thread.currentThread().setUncaughtExceptionHandler((thread, bug) -> {
            bug.printStackTrace(shell.terminal().err());
            System.exit(ExitCode.NOT_DONE);
        });
        int exitCode = Ttfleet.run(shell, arguments);
        if (shell.terminal().out().checkError() && Files.isRegularFile(Path.of("/proc/self/fd/1"))) {
            shell.terminal().note("ttfleet: not all of the output could be written; is the disk full?");
            exitCode = ExitCode.NOT_DONE;
        }
        System.exit(exitCode);
    }
}
