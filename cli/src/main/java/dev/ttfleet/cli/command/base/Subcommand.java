package dev.ttfleet.cli.command.base;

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
public abstract class Subcommand implements Callable<Integer> {
    /** The command at the top of the command line. */
    public interface Root {
        Shell shell();
    }

    @Spec
    protected CommandSpec spec = CommandSpec.create();

    @Override
    public abstract Integer call() throws IOException;

    protected final Shell shell() {
        return ((Root) spec.root().userObject()).shell();
    }

    protected final Terminal terminal() {
        return shell().terminal();
    }
}
