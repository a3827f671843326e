package dev.ttfleet.cli;

import dev.ttfleet.cli.command.Ttfleet;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.Shell;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.terminal.Terminal;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        var shell = new Shell(Terminal.ofThisProcess(), new Environment(System.getenv()), StopSignal::listen);
        System.exit(Ttfleet.run(shell, arguments));
    }
}
