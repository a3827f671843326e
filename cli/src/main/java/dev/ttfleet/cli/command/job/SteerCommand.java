package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.command.base.ClientCommand;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Changes a job's state through the route that has the command's name. The job must be named; there is no default. */
public abstract class SteerCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", description = "A job's id, or last.")
    private String id = "";

    @Override
    protected final int execute() throws IOException {
        JobReply job = api().steer(id, spec.name());
        return print(job.json(), () -> job.title() + " is " + job.state() + ".");
    }

    @Command(
            name = "cancel",
            header = "End a job now.",
            description = "Its builds and tests are stopped. Its results so far stay in its report.",
            footer = "  ttfleet cancel last")
    public static final class Cancel extends SteerCommand {}

    @Command(name = "pause", header = "Give a job no more boards until it is resumed.", footer = "  ttfleet pause 12")
    public static final class Pause extends SteerCommand {}

    @Command(name = "resume", header = "Let a paused job go on where it stopped.", footer = "  ttfleet resume 12")
    public static final class Resume extends SteerCommand {}
}
