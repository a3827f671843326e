package dev.ttfleet.cli.command.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.local.LocalAgent;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that goes on from a sweep. */
abstract class FollowUpCommand extends TestingCommand {
    @Parameters(
            index = "0",
            paramLabel = "JOB",
            arity = "0..1",
            description = "A sweep's id, or last (the default). A replay or a minimization stands for its sweep.")
    private String id = "last";

    @Mixin
    private final OutFlag out = new OutFlag();

    /**
     * The sweep's id. After one replay, {@code last} is that replay; the user still means the sweep. With {@code --local}, this starts an
     * agent like the sweep's, which also reads the checkout for an export.
     */
    final String sweep(Api api) throws IOException {
        checkFlags();
        JobReply job = api.job(id);
        String sweep = job.status().kind().equals("sweep") && !job.isSweep()
                ? Objects.toString(job.status().parent(), "")
                : job.id();
        if (local() && !startAgent(agent(LocalAgent.of(data(), sweep)), true)) {
            throw new InterruptedIOException("stopped before the job had started");
        }
        return sweep;
    }

    static ObjectNode options(@Nullable String point) {
        return Json.mapper().createObjectNode().put("point", point);
    }

    final JobReply start(Api api, String sweep, String action, JsonNode options) throws IOException {
        if (out.folder != null) {
            UserFiles.writableFolder(out.folder);
        }
        JobReply job = api.followUp(sweep, action, options);
        if (local()) {
            agent(LocalAgent.of(data(), sweep)).keepFor(data(), job.id());
        }
        terminal().note(job.title() + " is submitted.");
        return job;
    }

    final int follow(Api api, JobReply job) throws IOException {
        return await(api, job.id(), out.folder, progressOrJson());
    }

    /** Writes a reproducer's files, and returns their paths. */
    final List<String> save(JsonNode files, Path folder) throws IOException {
        Path absolute = UserFiles.writableFolder(folder);
        var paths = new ArrayList<String>();
        for (Map.Entry<String, JsonNode> file : files.properties()) {
            if (!file.getKey().matches("\\w[\\w.-]*")) {
                throw new IOException(
                        "the coordinator exported a file called " + file.getKey() + ", which is no plain name");
            }
            Path path = Files.writeString(
                    absolute.resolve(file.getKey()), file.getValue().asText());
            if (file.getKey().endsWith(".sh") && !path.toFile().setExecutable(true)) {
                terminal().note(path + " could not be made executable; run it with bash.");
            }
            paths.add(path.toString());
        }
        terminal()
                .note("The reproducer is in " + absolute + ". Run its reproduce.sh from the root of a built checkout.");
        return paths;
    }
}
