package dev.ttfleet.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.agent.board.Hardware;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.Job;
import dev.ttfleet.cli.client.JobFile;
import dev.ttfleet.cli.local.LocalFleet;
import dev.ttfleet.cli.local.LocalSources;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.cli.watch.Watch;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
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
            "  id=$(ttfleet submit sweep.yaml)"
        })
final class SubmitCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB.yaml", description = "The job file, in YAML or JSON; - for standard input.")
    private Path path = Path.of("");

    @Option(names = "--wait", description = "Follow the job to its end.")
    private boolean wait;

    @Mixin
    private final OutFlag out = new OutFlag();

    @Option(
            names = "--dry-run",
            description = "Check the file and count its points; store nothing. Works without a coordinator too.")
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

    @Override
    public Integer call() throws IOException {
        if (!local && (config != null || data != null)) {
            throw new BadInputException("--config and --data are for --local; add it, or leave them out");
        }
        JobFile file = JobFile.read(path);
        if (dryRun) {
            JsonNode plan = local || connection().url().isEmpty()
                    ? LocalSources.dryRun(file, shell().environment())
                    : api().dryRun(file);
            return print(plan, () -> describe(plan));
        }
        if (out.folder != null) {
            UserFiles.writableFolder(out.folder);
        }
        if (local) {
            return runHere(file);
        }
        Api api = api();
        Job job = submit(api, file);
        if (wait || out.folder != null) {
            return await(api, job.id(), out.folder, progressOrJson());
        }
        terminal().note("'ttfleet watch " + job.id() + "' follows it.");
        return print(job.json(), job::id);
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
            Job job = api.submit(file);
            terminal().note(job.title() + " is submitted.");
            return job;
        } finally {
            answered.complete(true);
            hint.join();
        }
    }

    private int runHere(JobFile file) throws IOException {
        // A slip in the YAML is worth telling before the seconds that a fleet takes to start.
        Yaml.read(file.content(), file.name());
        AgentConfig agent = AgentCommand.configIn(config);
        if (!Hardware.anyChip(agent)) {
            throw new IOException("--local needs a Tenstorrent card, and the driver shows none in "
                    + agent.systemRoot().resolve("sys") + "; is tt-kmd loaded? 'ttfleet demo' needs no card");
        }
        StopSignal stop = shell().signals().get();
        try (var fleet = LocalFleet.start(
                data != null ? data : shell().environment().stateFolder().resolve("local"))) {
            fleet.cancelOpenJobs();
            fleet.addAgent(AgentCommand.hostName(), agent);
            if (!fleet.awaitBoards(stop)) {
                return ExitCode.INTERRUPTED;
            }
            Job job = submit(fleet.api(), file);
            Job last = new Watch(fleet.api(), progressOrJson(), stop).follow(job, reportFolder(job, out.folder));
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
        lines.add(Text.line("%s (%s) would run %s %s."
                .formatted(
                        plan.path("name").asText(),
                        plan.path("kind").asText(),
                        plan.path("size").asText(),
                        plan.path("noun").asText())));
        plan.path("details").forEach(detail -> lines.add("  " + Text.line(detail.asText())));
        return String.join("\n", lines);
    }
}
