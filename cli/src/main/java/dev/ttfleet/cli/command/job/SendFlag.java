package dev.ttfleet.cli.command.job;

import picocli.CommandLine.Option;

/** The {@code --send} of the commands whose job names its own source. */
final class SendFlag {
    @Option(
            names = "--send",
            description =
                    "Send this checkout as it stands, with its unpushed commits and uncommitted files, as the source.")
    boolean given;
}
