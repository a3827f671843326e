package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        header = "Print a job's report as it stands.",
        footer = {"  ttfleet report last", "  ttfleet report 12 --format csv > points.csv"})
public final class ReportCommand extends ClientCommand {
    @Mixin
    private final JobArgument named = new JobArgument();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "md (the default), json, csv, junit, html or log, as far as the job's kind has them.")
    private @Nullable String format;

    @Override
    protected int execute() throws IOException {
        String chosen = format == null ? (json() ? "json" : "md") : format.toLowerCase(Locale.ROOT);
        if (json() && !chosen.equals("json")) {
            throw new BadInputException("--json and --format " + format + " ask for two formats; give one");
        }
        try (InputStream report = api().report(named.id, chosen)) {
            terminal().copy(report);
        }
        return ExitCode.DONE;
    }
}
