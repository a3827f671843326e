package dev.ttfleet.cli.command;

import picocli.CommandLine.Command;

@Command(
        name = "cancel",
        header = "End a job now.",
        description = "Its builds and tests are stopped. Its results so far stay in its report.",
        footer = "  ttfleet cancel last")
final class CancelCommand extends SteerCommand {}
