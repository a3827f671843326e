package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.local.LocalAgent;
import dev.ttfleet.cli.local.LocalSources;
import dev.ttfleet.cli.send.LocalWork;
import dev.ttfleet.cli.send.WorkingCopy;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that starts a job: on the fleet, on this host alone, or only as a dry run. */
abstract class StartingCommand extends TestingCommand {
    @Option(
            names = "--dry-run",
            description = "Check the job and say what it would run; store nothing. Works without a coordinator too.")
    private boolean dryRun;

    /** Uploads whatever local work the job takes. */
    abstract SavedJobFile sent(Api api, SavedJobFile file) throws IOException;

    /** The agent for {@code --local}. */
    LocalAgent localAgent() throws IOException {
        return agent(new LocalAgent(null, null, false));
    }

    /** Whether the user has asked with {@code --send} for local work to be uploaded. */
    boolean sends() {
        return false;
    }

    /**
     * Starts the job, and returns what to exit with.
     *
     * @param out the user's folder for the reports, which implies waiting; null for the default
     */
    final int start(SavedJobFile file, boolean wait, @Nullable Path out) throws IOException {

        if (sends() && dryRunsHere()) {
            throw new BadInputException(
                    "a dry run with --send needs a coordinator to send to; name one, or leave out --send");
        }
        if (dryRun) {
            DryRun plan =
                    dryRunsHere() ? LocalSources.dryRun(file, shell().environment()) : api().dryRun(sent(api(), file));
            return print(plan, () -> describe(plan));
        }
        if (out != null) {
            UserFiles.writableFolder(out);
        }
        Optional<JobReply> started =
                local() ? submitHere(file, localAgent(), this::submit) : Optional.of(submit(api(), file));
        if (started.isEmpty()) {
            return ExitCode.INTERRUPTED;
        }
        JobReply job = started.get();
        if (wait || out != null || local()) {
            Api api = api();
            int exitCode = await(api, job.id(), out, progressOrJson());
            afterWaiting(api, job.id());
            return exitCode;
        }
        terminal().note("'ttfleet watch " + job.id() + "' follows it.");
        return print(job.json(), job::id);
    }

    /** Whether this is a dry run with no coordinator to upload to. */
    final boolean dryRunsHere() throws IOException {
        return dryRun && (local() || connection().url().isEmpty());
    }

    /** Called when the wait for a job is over, while its coordinator still runs. */
    void afterWaiting(Api api, String job) throws IOException {}

    /**
     * Whether the job's source will be read on this machine. A coordinator that serves HTTPS counts as elsewhere: it has
     * an account or a container of its own, and cannot read the user's checkout.
     */
    final boolean coordinatorIsHere() throws IOException {
        Optional<String> url = local() ? Optional.empty() : connection().url();
        return url.isEmpty() || api().server().url().startsWith("http://");
    }

    final SavedJobFile upload(Api api, SavedJobFile file, WorkingCopy checkout, boolean withEdits) throws IOException {
        return new LocalWork(checkout.root(), withEdits, shell().environment(), terminal()::note)
                .send(api.server(), file);
    }

    private JobReply submit(Api api, SavedJobFile file) throws IOException {
        var answered = new CompletableFuture<Boolean>();
        var hint = answered.completeOnTimeout(false, 5, TimeUnit.SECONDS).thenAccept(inTime -> {
            if (!inTime) {
                terminal()
                        .note(
                                "The coordinator is reading the source; its first clone of a large repository takes minutes.");
            }
        });
        try {
            JobReply job = api.submit(sent(api, file));
            terminal().note(job.title() + " is submitted.");
            return job;
        } finally {
            answered.complete(true);
            hint.join();
        }
    }

    private static String describe(DryRun plan) {
        var lines = new ArrayList<String>();
        lines.add(Text.line(
                "%s (%s) would run %s.".formatted(plan.name(), plan.kind(), Nouns.countOf(plan.size(), plan.noun()))));
        plan.details().forEach(detail -> lines.add("  " + Text.line(detail)));
        return String.join("\n", lines);
    }
}
