package dev.ttfleet.cli.command.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.common.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "patches",
        header = "List, show, add and drop the patches that mend builds in a bisect.",
        description = "The whole fleet shares them. Alone, it lists them.",
        subcommands = {
            PatchesCommand.Listing.class,
            PatchesCommand.Show.class,
            PatchesCommand.Add.class,
            PatchesCommand.Drop.class
        },
        footer = {"  ttfleet patches", "  ttfleet patches show 3", "  ttfleet patches add fabric-headers.diff"})
public final class PatchesCommand extends ClientCommand {
    @Override
    protected int execute() throws IOException {
        return list(this);
    }

    private static int list(ClientCommand command) throws IOException {
        return command.printTable(
                command.api().patches(),
                "There are no patches.",
                List.of("id", "origin", "by", "created", "signature", "files"));
    }

    @Command(name = "list", header = "List the patches, newest first.", footer = "  ttfleet patches list")
    static final class Listing extends ClientCommand {
        @Override
        protected int execute() throws IOException {
            return list(this);
        }
    }

    @Command(
            name = "show",
            header = "Print a patch, under the errors that it mends.",
            footer = "  ttfleet patches show 3 | git apply")
    static final class Show extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The patch's number.")
        private long id;

        @Override
        protected int execute() throws IOException {
            JsonNode patch = api().patch(id);
            if (json()) {
                return print(patch, () -> "");
            }
            PatchView view = Api.read(patch, PatchView.class);
            String errors =
                    view.errors().stream().map(line -> "# " + line + "\n").collect(Collectors.joining());
            terminal().copy(new ByteArrayInputStream((errors + view.diff()).getBytes(StandardCharsets.UTF_8)));
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "add",
            header = "Add a diff of the repository that holds the pin.",
            footer = {"  ttfleet patches add fix.diff", "  ttfleet patches add fix.diff --signature 3f9c01d2b7aa"})
    static final class Add extends ClientCommand {
        @Parameters(paramLabel = "FILE", description = "The output of git diff.")
        private Path file = Path.of("");

        @Option(
                names = "--signature",
                paramLabel = "HEX",
                description = "Try it only on the errors that have this signature in a report.")
        private @Nullable String signature;

        @Option(names = "--commit", paramLabel = "SHA", description = "Try it first on this commit of the dependency.")
        private @Nullable String commit;

        @Override
        protected int execute() throws IOException {
            JsonNode added = api().addPatch(Json.mapper()
                    .createObjectNode()
                    .put("diff", UserFiles.text(file, "patch"))
                    .put("signature", signature)
                    .put("commit", commit));
            long id = Api.read(added, PatchView.class).id();
            return print(added, () -> "Added patch " + id + ".");
        }
    }

    @Command(name = "drop", header = "Take a patch out of the cache.", footer = "  ttfleet patches drop 3")
    static final class Drop extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The patch's number.")
        private long id;

        @Override
        protected int execute() throws IOException {
            Api api = api();
            JsonNode patch = api.patch(id);
            api.dropPatch(id);
            return print(patch, () -> "Dropped patch " + id + ".");
        }
    }
}
