package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.watch.Display;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "watch",
        header = "Follow a job: progress, time left, and findings as they come.",
        description =
                "Draws a bar on a terminal, and prints plain lines to a pipe; with --json, a line of JSON for each change. "
                        + "It rides out a restart of the coordinator, and exits with the job's code. Ctrl-C leaves the job running.",
        footer = {"  ttfleet watch last", "  ttfleet watch 12 --out reports | tee sweep.log"})
public final class WatchCommand extends ClientCommand {
    @Mixin
    private final JobArgument named = new JobArgument();

    @Mixin
    private final OutFlag out = new OutFlag();

    @Override
    protected int execute() throws IOException {
        return await(
                api(), named.id, out.folder, json() ? Display.jsonLines(terminal()) : Display.progress(terminal()));
    }
}
