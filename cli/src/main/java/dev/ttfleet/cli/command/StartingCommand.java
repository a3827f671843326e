package dev.ttfleet.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.agent.board.Hardware;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.cli.bisect.WorkingCopy;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.Job;
import dev.ttfleet.cli.client.JobFile;
import dev.ttfleet.cli.local.LocalFleet;
import dev.ttfleet.cli.local.LocalSources;
import dev.ttfleet.cli.send.LocalWork;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.cli.watch.Watch;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that starts a job: on the fleet, on this host alone, or only as a dry run. */
abstract class StartingCommand extends ClientCommand {
    @Option(
            names = "--dry-run",
            description = "Check the job and say what it would run; store nothing. Works without a coordinator too.")
    private boolean dryRun;

    @Option(
            names = "--local",
            description = "Run on this host's boards, with a coordinator and an agent inside this command.")
    private boolean local;

    @Option(names = "--config", paramLabel = "FILE", description = "With --local: the agent's configuration.")
    private @Nullable Path config;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = {"With --local: where builds, results and logs stay.", "Default: ~/.local/state/ttfleet/local"
            })
    private @Nullable Path data;

    @Option(
            names = "--send",
            description =
                    "Send this checkout as it stands, with its unpushed commits and uncommitted files, as the source.")
    private boolean send;

    /** Refuses flags that do not go together. */
    final void checkFlags() {
        if (!local && (config != null || data != null)) {
            throw new BadInputException("--config and --data are for --local; add it, or leave them out");
        }
    }

    /**
     * Starts the job, and returns what to exit with.
     *
     * @param out the user's folder for the reports, which implies waiting; null for the default
     */
    final int start(JobFile file, boolean wait, @Nullable Path out) throws IOException {
        if (dryRun && send && (local || connection().url().isEmpty())) {
            throw new BadInputException(
                    "a dry run with --send needs a coordinator to send to; name one, or leave out --send");
        }
        if (dryRun) {
            JsonNode plan = local || connection().url().isEmpty()
                    ? LocalSources.dryRun(file, shell().environment())
                    : api().dryRun(sent(api(), file));
            return print(plan, () -> describe(plan));
        }
        if (out != null) {
            UserFiles.writableFolder(out);
        }
        if (local) {
            return runHere(file, out);
        }
        Api api = api();
        Job job = submit(api, file);
        if (wait || out != null) {
            int exitCode = await(api, job.id(), out, progressOrJson());
            afterWaiting(api, job.id());
            return exitCode;
        }
        terminal().note("'ttfleet watch " + job.id() + "' follows it.");
        return print(job.json(), job::id);
    }

    /** Called when the wait for a job is over, while its coordinator still runs. */
    void afterWaiting(Api api, String job) throws IOException {}

    /**
     * Whether the job's source will be read on this machine. A coordinator that serves HTTPS counts as elsewhere: it has
     * an account or a container of its own, and cannot read the user's checkout.
     */
    final boolean coordinatorIsHere() throws IOException {
        Optional<String> url = local ? Optional.empty() : connection().url();
        return url.isEmpty() || api().server().url().startsWith("http://");
    }

    final boolean sends() {
        return send;
    }

    /** Uploads whatever local work the job takes. */
    JobFile sent(Api api, JobFile file) throws IOException {
        return send ? upload(api, file, WorkingCopy.around(LocalWork.folderFor(file), "--send"), true) : file;
    }

    final JobFile upload(Api api, JobFile file, WorkingCopy checkout, boolean withEdits) throws IOException {
        return new LocalWork(checkout.root(), withEdits, shell().environment(), terminal()::note)
                .send(api.server(), file);
    }

    private Job submit(Api api, JobFile file) throws IOException {
        var answered = new CompletableFuture<Boolean>();
        var hint = answered.completeOnTimeout(false, 5, TimeUnit.SECONDS).thenAccept(inTime -> {
            if (!inTime) {
                terminal()
                        .note(
                                "The coordinator is reading the source; its first clone of a large repository takes minutes.");
            }
        });
        try {
            Job job = api.submit(sent(api, file));
            terminal().note(job.title() + " is submitted.");
            return job;
        } finally {
            answered.complete(true);
            hint.join();
        }
    }

    private int runHere(JobFile file, @Nullable Path out) throws IOException {
        // A slip in the YAML is worth telling before the seconds that a fleet takes to start.
        Value boards = Yaml.read(file.content(), file.name()).section("boards");
        boolean needsCard = (boards.isMap() ? boards.optional("count") : Optional.of(boards))
                .filter(it -> it.text().strip().matches("(?i)none|0"))
                .isEmpty();
        AgentConfig agent = AgentCommand.configIn(config);
        if (needsCard && !Hardware.anyChip(agent)) {
            throw new IOException("--local needs a Tenstorrent card, and the driver shows none in "
                    + agent.systemRoot().resolve("sys") + "; is tt-kmd loaded? 'ttfleet demo' needs no card");
        }
        StopSignal stop = shell().signals().get();
        try (var fleet = LocalFleet.start(
                data != null ? data : shell().environment().stateFolder().resolve("local"))) {
            fleet.cancelOpenJobs();
            fleet.addAgent(AgentCommand.hostName(), agent);
            if (needsCard && !fleet.awaitBoards(stop)) {
                return ExitCode.INTERRUPTED;
            }
            Job job = submit(fleet.api(), file);
            Job last = new Watch(fleet.api(), progressOrJson(), stop).follow(job, reportFolder(job, out));
            afterWaiting(fleet.api(), job.id());
            terminal()
                    .note(
                            last.ended()
                                    ? "Logs: " + fleet.logsOf(last)
                                    : "Cancelling the job and recovering the boards.");
            return Watch.exitCode(last);
        }
    }

    private static String describe(JsonNode plan) {
        var lines = new ArrayList<String>();
        lines.add(Text.line("%s (%s) would run %s."
                .formatted(
                        plan.path("name").asText(),
                        plan.path("kind").asText(),
                        Nouns.countOf(
                                plan.path("size").asLong(), plan.path("noun").asText()))));
        plan.path("details").forEach(detail -> lines.add("  " + Text.line(detail.asText())));
        return String.join("\n", lines);
    }
}
