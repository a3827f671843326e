package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.cli.run.Artefacts;
import dev.ttfleet.cli.run.RunFlags;
import dev.ttfleet.cli.run.WorkingFolder;
import dev.ttfleet.cli.send.LocalWork;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.cli.watch.OutputDisplay;
import dev.ttfleet.cli.watch.Watch;
import dev.ttfleet.common.api.Artefact;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.text.Nouns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        header = "Run a command in this checkout, as it stands, on a free board.",
        description =
                "Sends what the fleet lacks of the checkout, with its uncommitted and untracked files, builds it, shows the"
                        + " output as it comes, and exits with 0 if every run passed and with 1 if one failed. The checkout is never"
                        + " changed; with --local it is used as it is built, in your environment. Ctrl-C cancels. .ttfleet.yaml in the checkout's root can hold the job's sections.",
        footer = {
            "  ttfleet run -- pytest test/test_add.py -k 'bf16 and wide'",
            "  ttfleet run -n 20 -B 'cmake --build build' --type n300 -- build/test_matmul",
            "  ttfleet run -a 'out/*.cpp' --boards none -- ./compile.sh add.py",
            "  ttfleet run --local --simulator ~/sim/libttsim_wh.so -- pytest test/test_add.py",
            "  ttfleet run -- bash -c 'make && ./bench | tail'"
        })
public final class RunCommand extends TestingCommand {
    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "The program and its arguments, which no shell splits again.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private final RunFlags flags = new RunFlags();

    @Option(
            names = {"-a", "--artefact"},
            paramLabel = "GLOB",
            description = "Files to bring back, counted from this folder.")
    private List<String> artefacts = new ArrayList<>();

    @Mixin
    private final OutFlag out = new OutFlag();

    @Override
    protected int execute() throws IOException {
        checkFlags();
        var place = WorkingFolder.here("run", local(), shell().environment());
        SavedJobFile file = FlagsFile.of(flags.matrix(place, words, artefacts), place.root());
        if (out.folder != null) {
            UserFiles.writableFolder(out.folder);
        }
        Submission submission = (api, job) -> submit(api, job, place.root());
        Optional<JobReply> started =
                local() ? submitHere(file, callersAgent(), submission) : Optional.of(submission.submit(api(), file));
        if (started.isEmpty()) {
            return ExitCode.INTERRUPTED;
        }
        JobReply job = started.get();
        Api api = api();
        terminal().note(job.title() + " is submitted.");
        Path folder = reportFolder(job, out.folder);
        JobReply last = new Watch(api, new OutputDisplay(terminal(), api, json()), stop()).follow(job, folder);
        if (!last.ended()) {
            api.steer(job.id(), "cancel");
            terminal().note(job.title() + " is cancelled.");
            return ExitCode.INTERRUPTED;
        }
        List<Artefact> files = Artefacts.of(api, job.id());
        if (!files.isEmpty()) {
            Artefacts.fetch(api, job.id(), files, folder.resolve("artefacts"));
            terminal().note(Nouns.count(files.size(), "artefact") + ": " + folder.resolve("artefacts"));
        }
        return last.exitCode();
    }

    private JobReply submit(Api api, SavedJobFile file, Path root) throws IOException {
        SavedJobFile sent = local()
                ? file
                : new LocalWork(root, true, shell().environment(), terminal()::note).send(api.server(), file);
        // From here on, Ctrl-C must cancel the job.
        stop();
        try {
            return api.submit(sent);
        } catch (RefusedException e) {
            throw new RefusedException(e.status(), flags.explain(e, root));
        }
    }
}
