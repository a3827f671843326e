package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.watch.Display;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "wait",
        header = "Wait quietly for a job to end, and exit with its code.",
        description = "It rides out a restart of the coordinator. Ctrl-C leaves the job running.",
        footer = {"  ttfleet wait last && echo nothing reproduced", "  ttfleet wait 12 --out reports --json"})
public final class WaitCommand extends ClientCommand {
    @Mixin
    private final JobArgument named = new JobArgument();

    @Mixin
    private final OutFlag out = new OutFlag();

    @Override
    protected int execute() throws IOException {
        return await(api(), named.id, out.folder, json() ? Display.json(terminal()) : Display.quiet(terminal()));
    }
}
