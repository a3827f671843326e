package dev.ttfleet.cli.command.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "minimize",
        header = "Shrink a failing point of a sweep to its smallest case.",
        description =
                "With the delay pinned, it shrinks the parameters and tries the patches of the job's sweep.minimize and of these flags. "
                        + "A step is kept only while the same failure holds its rate. Exits with 1 when the case it exports fails.",
        footer = {
            "  ttfleet minimize 12 math:start:37",
            "  ttfleet minimize last --parameter WIDTH=131072 --patch stop-early.patch",
            "  ttfleet minimize last --parameter SHAPE=64x64,32x64,32x32 --export small"
        })
public final class MinimizeCommand extends FollowUpCommand {
    @Parameters(
            index = "1",
            paramLabel = "POINT",
            arity = "0..1",
            description = "A point's id (default: the best count of the first finding).")
    private @Nullable String point;

    @Option(
            names = "--parameter",
            paramLabel = "NAME=VALUES",
            description =
                    "A variable that the test reads: its values with commas between them, the present one first; or one number, to be halved.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--patch",
            paramLabel = "FILE",
            description = "A diff that makes the case smaller, such as by ending the kernel after an early check.")
    private List<Path> patches = new ArrayList<>();

    @Option(
            names = "--export",
            paramLabel = "DIR",
            description = "Where the smallest case goes (default: reproducer-ID).")
    private @Nullable Path export;

    @Override
    protected int execute() throws IOException {
        ObjectNode options = options(point);
        ObjectNode ladders = options.putObject("parameters");
        parameters.forEach((name, values) ->
                ladders.set(name, Json.mapper().valueToTree(values.contains(",") ? values.split(",", -1) : values)));
        ArrayNode diffs = options.putArray("patches");
        for (Path patch : patches) {
            diffs.addObject().put("name", patch.toString()).put("text", UserFiles.text(patch, "patch"));
        }
        if (export != null) {
            UserFiles.writableFolder(export);
        }
        Api api = api();
        JobReply job = start(api, sweep(api), "minimize", options);
        int exitCode = follow(api, job);
        if (exitCode == ExitCode.FINDING) {
            save(
                    api.export(job.id(), Json.mapper().createObjectNode()),
                    export == null ? Path.of("reproducer-" + job.id()) : export);
        }
        return exitCode;
    }
}
