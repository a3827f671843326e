package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.run.Artefacts;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.api.Artefact;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "artefacts",
        header = "List or fetch the files that a job brought back.",
        description = "A job names them in matrix.artefacts. They are kept for as long as its logs are.",
        footer = {"  ttfleet artefacts last", "  ttfleet artefacts 12 --out kernels"})
public final class ArtefactsCommand extends ClientCommand {
    @Mixin
    private final JobArgument named = new JobArgument();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write them into DIR; with several units, a folder for each.")
    private @Nullable Path out;

    @Override
    protected int execute() throws IOException {
        Api api = api();
        String job = api.job(named.id).id();
        List<Artefact> artefacts = Artefacts.of(api, job);
        if (out != null) {
            Artefacts.fetch(api, job, artefacts, UserFiles.writableFolder(out));
        }
        return printTable(artefacts, "Job " + job + " has no artefacts.", List.of("unit", "path", "bytes"));
    }
}
