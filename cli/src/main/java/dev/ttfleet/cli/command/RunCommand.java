package dev.ttfleet.cli.command;

import dev.ttfleet.cli.bisect.WorkingCopy;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.Job;
import dev.ttfleet.cli.client.JobFile;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.cli.run.Artefacts;
import dev.ttfleet.cli.run.RunFlags;
import dev.ttfleet.cli.send.LocalWork;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        header = "Run a command in this checkout, as it stands, on a free board.",
        description =
                "Sends what the fleet lacks of the checkout, with its uncommitted and untracked files, builds it, shows the"
                        + " output as it comes, and exits with 0 if every run passed and with 1 if one failed. The checkout is never"
                        + " changed. Ctrl-C cancels. .ttfleet.yaml in the checkout's root can hold the job's sections.",
        footer = {
            "  ttfleet run -- pytest test/test_add.py -k 'bf16 and wide'",
            "  ttfleet run -n 20 -B 'cmake --build build' --type n300 -- build/test_matmul",
            "  ttfleet run -a 'out/*.cpp' --boards none -- ./compile.sh add.py",
            "  ttfleet run -- bash -c 'make && ./bench | tail'"
        })
final class RunCommand extends ClientCommand {
    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "The program and its arguments, which no shell splits again.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private final RunFlags flags = new RunFlags();

    @Mixin
    private final OutFlag out = new OutFlag();

    @Override
    public Integer call() throws IOException {
        Path here = Path.of("").toRealPath();
        Path root = WorkingCopy.around(here, "run").root().toRealPath();
        JobFile file = FlagsFile.of(flags.job(root, root.relativize(here).toString(), words), root);
        if (out.folder != null) {
            UserFiles.writableFolder(out.folder);
        }
        Api api = api();
        JobFile sent = new LocalWork(root, true, shell().environment(), terminal()::note).send(api.server(), file);
        StopSignal stop = shell().signals().get();
        Job job = submit(api, sent, root);
        terminal().note(job.title() + " is submitted.");
        Path folder = reportFolder(job, out.folder);
        Job last = new Watch(api, new OutputDisplay(terminal(), api, json()), stop).follow(job, folder);
        if (!last.ended()) {
            api.steer(job.id(), "cancel");
            terminal().note(job.title() + " is cancelled.");
            return ExitCode.INTERRUPTED;
        }
        List<Artefact> artefacts = Artefacts.of(api, job.id());
        if (!artefacts.isEmpty()) {
            Artefacts.fetch(api, job.id(), artefacts, folder.resolve("artefacts"));
            terminal().note(Nouns.count(artefacts.size(), "artefact") + ": " + folder.resolve("artefacts"));
        }
        return last.exitCode();
    }

    private Job submit(Api api, JobFile file, Path root) throws IOException {
        try {
            return api.submit(file);
        } catch (RefusedException e) {
            String where = flags.projectFile(root)
                    .map(it -> "in the flags or " + it + ": ")
                    .orElse("");
            throw new RefusedException(e.status(), FlagsFile.explain(e, where));
        }
    }
}
