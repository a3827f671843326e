package dev.ttfleet.cli.command;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.shell.ExitCode;
import java.util.Iterator;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        header = "Print a script that completes commands and flags in bash or zsh.",
        description = "The .deb sets this up by itself.",
        footer = {"  ttfleet completion bash > ~/.ttfleet-completion", "  source <(ttfleet completion zsh)"})
final class CompletionCommand extends Subcommand {
    enum Dialect {
        BASH,
        ZSH
    }

    @Parameters(paramLabel = "SHELL", description = "bash or zsh.", completionCandidates = Names.class)
    private Dialect dialect = Dialect.BASH;

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("bash", "zsh").iterator();
        }
    }

    @Override
    public Integer call() {
        CommandLine root = spec.root().commandLine();
        terminal()
                .out()
                .print(
                        dialect == Dialect.BASH
                                ? AutoComplete.bash("ttfleet", root)
                                : ZshCompletion.of(root.getCommandSpec()));
        terminal().out().flush();
        return ExitCode.DONE;
    }
}
