package dev.ttfleet.cli.command.job;

import picocli.CommandLine.Parameters;

/** The {@code JOB} of every command that only reads one. */
final class JobArgument {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "A job's id, or last (the default).")
    String id = "last";
}
