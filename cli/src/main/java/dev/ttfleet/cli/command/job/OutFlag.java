package dev.ttfleet.cli.command.job;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} of every command that waits for a job. */
final class OutFlag {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = {
                "Keep the report files in DIR while the job runs.",
                "Default: in ~/.local/state/ttfleet/reports"
            })
    @Nullable
    Path folder;
}
