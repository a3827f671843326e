package dev.ttfleet.cli.command;

import dev.ttfleet.cli.client.Job;
import java.io.IOException;
import picocli.CommandLine.Parameters;

/** A command that changes a job's state through the route of its own name. It never guesses which job is meant. */
abstract class SteerCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", description = "A job's id, or last.")
    private String id = "";

    @Override
    final int execute() throws IOException {
        Job job = api().steer(id, spec.name());
        return print(job.json(), () -> job.title() + " is " + job.state() + ".");
    }
}
