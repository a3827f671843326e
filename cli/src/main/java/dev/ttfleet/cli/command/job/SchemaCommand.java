package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.coordinator.api.JobSchema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "schema",
        header = "Print the JSON Schema of job files, for an editor.",
        description =
                "With it, yaml-language-server completes, explains and checks the keys of a file that starts with "
                        + "'# yaml-language-server: $schema=job.schema.json'.",
        footer = "  ttfleet schema > job.schema.json")
public final class SchemaCommand extends Subcommand {
    @Override
    public Integer call() throws IOException {
        terminal().copy(new ByteArrayInputStream(JobSchema.bytes()));
        return ExitCode.DONE;
    }
}
