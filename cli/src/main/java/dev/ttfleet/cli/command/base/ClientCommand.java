package dev.ttfleet.cli.command.base;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.Connection;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.local.LocalFleet;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.cli.terminal.Table;
import dev.ttfleet.cli.watch.Display;
import dev.ttfleet.cli.watch.ReportFolder;
import dev.ttfleet.cli.watch.Watch;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.store.DataLock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that talks to a coordinator. Its flags may also stand before it, as in {@code boards --json drain X}. */
public abstract class ClientCommand extends Subcommand {
    @Option(names = "--json", order = 900, description = "Print JSON.")
    private boolean json;

    @Option(
            names = "--server",
            order = 901,
            paramLabel = "URL",
            description = "The coordinator, in place of TTFLEET_SERVER.")
    private @Nullable String server;

    @Option(
            names = "--token-file",
            order = 902,
            paramLabel = "FILE",
            description = "Holds the token, in place of TTFLEET_TOKEN.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--local",
            order = 800,
            description = "Use this host alone, with a coordinator inside this command.")
    private boolean local;

    @Option(
            names = "--data",
            order = 801,
            paramLabel = "DIR",
            description = {"With --local: where builds, results and logs stay.", "Default: ~/.local/state/ttfleet/local"
            })
    private @Nullable Path data;

    private @Nullable LocalFleet fleet;
    private @Nullable StopSignal stop;

    /** Does the command's work, and returns what to exit with. */
    protected abstract int execute() throws IOException;

    @Override
    public final Integer call() throws IOException {
        if (!local() && (data != null || outer().orElse(this).data != null)) {
            throw new BadInputException("--data is for --local; add that, or leave it out");
        }
        if (local() && (server != null || tokenFile != null)) {
            throw new BadInputException("--local has a coordinator of its own; leave out --server and --token-file");
        }
        try {
            return execute();
        } finally {
            if (fleet != null) {
                fleet.close();
            }
        }
    }

    protected boolean local() {
        return local || outer().filter(ClientCommand::local).isPresent();
    }

    /** The data folder of {@code --local}. */
    protected final Path data() {
        Path named = data != null ? data : outer().orElse(this).data;
        return (named != null ? named : shell().environment().stateFolder().resolve("local"))
                .toAbsolutePath()
                .normalize();
    }

    /** Starts the coordinator of {@code --local} once, and cancels any job that a killed command left open. */
    protected final LocalFleet fleet() throws IOException {
        if (fleet == null) {
            fleet = LocalFleet.start(data());
            fleet.cancelOpenJobs();
        }
        return fleet;
    }

    protected final StopSignal stop() {
        if (stop == null) {
            stop = shell().signals().get();
        }
        return stop;
    }

    /** Another command about a job, as the user would type it. */
    protected final String hint(String command, JobReply job) {
        String where = !local() ? "" : data == null ? " --local" : " --local --data " + ShellWord.of(data().toString());
        return "'ttfleet " + command + " " + job.id() + where + "'";
    }

    protected final boolean json() {
        return json || outer().filter(ClientCommand::json).isPresent();
    }

    protected final Connection connection() {
        ClientCommand outer = outer().orElse(this);
        return new Connection(
                shell().environment(),
                server != null ? server : outer.server,
                tokenFile != null ? tokenFile : outer.tokenFile);
    }

    public final Api api() throws IOException {
        if (!local()) {
            return connection().open();
        }
        if (!LocalFleet.hasRunIn(data())) {
            throw new BadInputException("no job has run with --local in " + data() + "; was it given another --data?");
        }
        try {
            return fleet().api();
        } catch (DataLock.InUseException busy) {
            return LocalFleet.join(data());
        }
    }

    private Optional<ClientCommand> outer() {
        return spec.parent().userObject() instanceof ClientCommand outer ? Optional.of(outer) : Optional.empty();
    }

    /** Prints a reply as it is for {@code --json}, and otherwise for people. */
    protected final int print(Object reply, Supplier<Object> forPeople) {
        if (json()) {
            terminal().json(reply);
        } else {
            terminal().say(forPeople.get().toString());
        }
        return ExitCode.DONE;
    }

    /** Prints a list as a table, or a hint where it is empty. Each column is a field, headed by its name. */
    public final int printTable(Object rows, String whenEmpty, List<String> fields) {
        JsonNode list = Json.mapper().valueToTree(rows);
        if (list.isEmpty() && !json()) {
            terminal().note(whenEmpty);
            return ExitCode.DONE;
        }
        return print(list, () -> {
            var table = new Table()
                    .row(fields.stream().map(it -> it.toUpperCase(Locale.ROOT)).toArray(String[]::new));
            list.forEach(row ->
                    table.row(fields.stream().map(it -> cell(row.path(it))).toArray(String[]::new)));
            return table;
        });
    }

    private static String cell(JsonNode value) {
        if (value.isBoolean()) {
            return value.asBoolean() ? "yes" : "no";
        }
        String text = value.isArray()
                ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                : value.asText("").replaceFirst("^(\\d{4}-\\d\\d-\\d\\dT[\\d:]{8})\\.\\d+Z$", "$1Z");
        return text.isEmpty() ? "-" : text;
    }

    /** The progress of a job that was just submitted, or only its end for {@code --json}. */
    protected final Display progressOrJson() {
        return json() ? Display.json(terminal()) : Display.progress(terminal());
    }

    /**
     * Waits for a job, keeps its reports, and returns what to exit with. Ctrl-C leaves the job running, unless it is this command's own coordinator's.
     *
     * @param out the user's folder for the reports; null for the default
     */
    protected final int await(Api api, String id, @Nullable Path out, Display display) throws IOException {
        var watch = new Watch(api, display, stop());
        JobReply job = watch.find(id);
        JobReply last = watch.follow(job, reportFolder(job, out));
        if (fleet != null) {
            terminal()
                    .note(
                            last.ended()
                                    ? "Logs: " + fleet.logsOf(last)
                                    : "Cancelling the job and recovering the boards.");
        } else if (!last.ended()) {
            terminal()
                    .note(last.title() + " goes on. " + hint("watch", last) + " follows it; " + hint("cancel", last)
                            + " ends it.");
        }
        if (last.isSweep() && last.outcome().equals("reproduced")) {
            terminal()
                    .note(hint("replay", last) + " runs the first finding again; " + hint("minimize", last)
                            + " shrinks it.");
        }
        return last.exitCode();
    }

    protected final Path reportFolder(JobReply job, @Nullable Path out) {
        return out == null ? ReportFolder.of(job, shell().environment()) : UserFiles.writableFolder(out);
    }
}
