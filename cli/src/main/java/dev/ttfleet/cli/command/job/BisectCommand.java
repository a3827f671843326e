package dev.ttfleet.cli.command.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.bisect.BisectFlags;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.cli.send.WorkingCopy;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "bisect",
        header = "Find the commit of this checkout that broke a test or slowed it.",
        description =
                "Tests several commits at once on the fleet, and never changes the checkout. It exits with 0 if it"
                        + " finds the culprit, and with 1 if there is no single one. Ctrl-C leaves the job running, unless it is --local.",
        footer = {
            "  ttfleet bisect -g v0.60.0 -B ./build_metal.sh -c 'pytest test_untilize.py'",
            "  ttfleet bisect -g LAST_GREEN --failed-in nightly.xml -c 'pytest tests/'",
            "  ttfleet bisect -g HEAD~50 --with repro.sh -c 'bash repro.sh' --boards none",
            "  ttfleet bisect -g HEAD~200 -B make -c ./test.sh --flaky",
            "  ttfleet bisect -g HEAD~40 -c 'pytest -s tests/benchmark -k resnet50' -t 540",
            "  ttfleet bisect -g v1 -B make -c ./bench -p 'took (\\d+) us' --lower-is-better"
        })
public final class BisectCommand extends StartingCommand {
    @Mixin
    private final BisectFlags flags = new BisectFlags();

    @Option(
            names = {"-l", "--log-dir"},
            paramLabel = "DIR",
            description = "Keep the reports in DIR, and at the end every build's and test's log.")
    private @Nullable Path logDir;

    @Option(
            names = "--repo",
            paramLabel = "URL",
            description = "Where the coordinator gets the commits (default: from this checkout).")
    private @Nullable String repo;

    @Option(names = "--print-job", description = "Print the job file that these flags make, and start nothing.")
    private boolean printJob;

    @Mixin
    private final SendFlag send = new SendFlag();

    @Override
    protected int execute() throws IOException {

        checkFlags();
        Path here = Path.of("").toAbsolutePath();
        var checkout = WorkingCopy.around(here, "bisect");
        ObjectNode job = flags.job(
                checkout,
                repo != null
                        ? repo
                        : printJob && !coordinatorIsHere()
                                ? checkout.remote()
                                : checkout.root().toString(),
                terminal()::note);
        if (sends() && flags.endsAtHead()) {
            job.withObjectProperty("bisect").put("bad", "HEAD");
        }
        if (flags.carriesFiles() && printJob) {
            terminal().note("Submit it with --send, which uploads the files of --with.");
        } else if (flags.carriesFiles() && dryRunsHere()) {
            job.withObjectProperty("bisect").remove(List.of("with", "with_from"));
        }
        if (printJob) {
            terminal().json(job);
            return ExitCode.DONE;
        }
        if (job.has("preset")) {
            terminal()
                    .note("Using the preset " + job.path("preset").asText()
                            + ": its build, its setup and its pins. '--preset none' does without.");
        } else if (!job.has("build")) {
            terminal().note("There is no --build, so each commit is tested as it is checked out.");
        }
        if (!sends() && !flags.carriesFiles() && checkout.hasUncommittedFiles()) {
            terminal()
                    .note(
                            "The checkout has uncommitted files. Only what is committed takes part, unless you add --send.");
        }
        try {
            return start(FlagsFile.of(job, here), true, logDir);
        } catch (BadInputException e) {
            throw new BadInputException(FlagsFile.explain(e, ""));
        } catch (RefusedException e) {
            throw new RefusedException(e.status(), FlagsFile.explain(e, ""));
        }
    }

    /** A coordinator elsewhere cannot read the checkout, and no remote need have its commits. */
    @Override
    SavedJobFile sent(Api api, SavedJobFile file) throws IOException {
        boolean needed = sends() || flags.carriesFiles() || (repo == null && !coordinatorIsHere());
        return needed ? upload(api, file, WorkingCopy.around(file.folder(), "bisect"), sends()) : file;
    }

    @Override
    void afterWaiting(Api api, String job) throws IOException {
        if (logDir != null && api.job(job).ended()) {
            try (InputStream logs = api.logs(job, null, null, true)) {
                Files.copy(logs, logDir.resolve("logs.txt"), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    @Override
    boolean sends() {
        return send.given;
    }
}
