package dev.ttfleet.cli.command;

import dev.ttfleet.cli.watch.Display;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "watch",
        header = "Follow a job: progress, time left, and findings as they come.",
        description =
                "Draws a bar on a terminal, and prints plain lines to a pipe; with --json, a line of JSON for each change. "
                        + "It rides out a restart of the coordinator, and exits with the job's code. Ctrl-C leaves the job running.",
        footer = {"  ttfleet watch last", "  ttfleet watch 12 --out reports | tee sweep.log"})
final class WatchCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "A job's id, or last (the default).")
    private String id = "last";

    @Mixin
    private final OutFlag out = new OutFlag();

    @Override
    public Integer call() throws IOException {
        return await(api(), id, out.folder, json() ? Display.jsonLines(terminal()) : Display.progress(terminal()));
    }
}
