package dev.ttfleet.cli.command;

import dev.ttfleet.cli.shell.Shell;
import dev.ttfleet.cli.terminal.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has. Its {@code header} is its line in the list of commands, and its {@code footer} its examples. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        synopsisHeading = "%nUsage: ",
        descriptionHeading = "%n",
        parameterListHeading = "%nArguments:%n",
        optionListHeading = "%nFlags:%n",
        commandListHeading = "%nCommands:%n",
        footerHeading = "%nExamples:%n")
abstract class Subcommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public abstract Integer call() throws IOException;

    final Shell shell() {
        return ((Ttfleet) spec.root().userObject()).shell;
    }

    final Terminal terminal() {
        return shell().terminal();
    }
}
