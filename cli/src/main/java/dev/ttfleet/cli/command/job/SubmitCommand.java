package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.send.LocalWork;
import dev.ttfleet.cli.send.WorkingCopy;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "submit",
        header = "Start the job that a file describes.",
        description =
                "Prints the new job's id. When it waits, it shows progress, keeps the report files up to date, and exits with the "
                        + "job's code; --out and --local also wait. Ctrl-C leaves the job running, unless it is --local.",
        footer = {
            "  ttfleet submit sweep.yaml --dry-run",
            "  ttfleet submit sweep.yaml --wait",
            "  ttfleet submit sweep.yaml --out reports",
            "  ttfleet submit sweep.yaml --local",
            "  ttfleet submit sweep.yaml --send --wait",
            "  id=$(ttfleet submit sweep.yaml)"
        })
public final class SubmitCommand extends StartingCommand {
    @Parameters(paramLabel = "JOB.yaml", description = "The job file, in YAML or JSON; - for standard input.")
    private Path path = Path.of("");

    @Option(names = "--wait", description = "Follow the job to its end.")
    private boolean wait;

    @Mixin
    private final OutFlag out = new OutFlag();

    @Mixin
    private final SendFlag send = new SendFlag();

    @Override
    protected int execute() throws IOException {

        checkFlags();
        return start(SavedJobFile.read(path), wait, out.folder);
    }

    @Override
    boolean sends() {
        return send.given;
    }

    @Override
    SavedJobFile sent(Api api, SavedJobFile file) throws IOException {
        return sends() ? upload(api, file, WorkingCopy.around(LocalWork.folderFor(file), "--send"), true) : file;
    }
}
