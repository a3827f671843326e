package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.api.JobSchema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        header = "Write a commented job file to start from.",
        footer = {"  ttfleet init sweep > sweep.yaml", "  ttfleet init sweep jobs/untilize.yaml"})
public final class InitCommand extends Subcommand {
    private static final String SCHEMA = "job.schema.json";

    /** Each has a resource of its name beside this class. */
    private static final List<String> KINDS = List.of("sweep");

    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of job: sweep.")
    private String kind = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "A new file to write (default: standard output).")
    private @Nullable Path file;

    @Option(names = "--schema", description = "Write job.schema.json beside FILE, and point the file's editor to it.")
    private boolean schema;

    @Override
    public Integer call() throws IOException {
        if (!KINDS.contains(kind)) {
            throw new BadInputException("there is no template for '" + kind + "'; " + Nearest.hint(kind, KINDS));
        }
        if (schema && file == null) {
            throw new BadInputException("--schema needs a FILE to stand beside; 'ttfleet schema' prints the schema");
        }
        InputStream template = new ByteArrayInputStream(Resource.bytes(InitCommand.class, kind + ".yaml"));
        if (file == null) {
            terminal().copy(template);
        } else {
            write(template, file);
        }
        return ExitCode.DONE;
    }

    private void write(InputStream template, Path target) {
        try {
            String pointer = schema ? "# yaml-language-server: $schema=" + SCHEMA + "\n" : "";
            Files.copy(
                    new SequenceInputStream(
                            new ByteArrayInputStream(pointer.getBytes(StandardCharsets.UTF_8)), template),
                    target);
            if (schema) {
                AtomicFile.write(target.resolveSibling(SCHEMA), JobSchema.bytes());
            }
        } catch (FileAlreadyExistsException e) {
            throw new BadInputException(target + " exists already, and is left as it was; name a new file");
        } catch (IOException e) {
            throw new BadInputException("cannot write " + UserFiles.describe(e));
        }
        terminal().note("Edit " + target + "; then 'ttfleet sites " + ShellWord.of(target) + "' lists its sites.");
    }
}
