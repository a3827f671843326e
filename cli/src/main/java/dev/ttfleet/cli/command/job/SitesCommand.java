package dev.ttfleet.cli.command.job;

import dev.ttfleet.agent.jit.InspectorList;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.local.LocalSources;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.sites.KernelFiles;
import dev.ttfleet.cli.sites.Listing;
import dev.ttfleet.cli.sites.PointDiff;
import dev.ttfleet.cli.sites.Scan;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sites",
        header = "List the places where a sweep would delay a kernel.",
        description =
                "Also lists the synchronisation calls that cannot be hooked, and why. Needs no board and no coordinator.",
        footer = {
            "  ttfleet sites sweep.yaml",
            "  ttfleet sites sweep.yaml --tree ~/tt-metal",
            "  ttfleet sites sweep.yaml --diff math:start:37 | git apply",
            "  ttfleet sites -I include kernels/compute.cpp writer=kernels/out.cpp"
        })
public final class SitesCommand extends Subcommand {
    private static final Pattern JOB_FILE = Pattern.compile("(?is)-|.*\\.(ya?ml|json)");

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description =
                    "A job file, or kernels as [ROLE=]FILE. ROLE is unpack, math, pack, compute, reader or writer; "
                            + "by default reader or writer if the file's name says so, and else compute.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--diff", paramLabel = "POINT", description = "Print the edits of ACTOR:SITE:COUNT as a patch.")
    private @Nullable String point;

    @Option(
            names = "--tree",
            paramLabel = "DIR",
            description = "Read this folder as it is, in place of the job's source. Kernel files are counted from it.")
    private @Nullable Path tree;

    @Option(
            names = {"-I", "--include-dir"},
            paramLabel = "DIR",
            description = "With kernel files: where to follow #include.")
    private List<Path> includeDirs = new ArrayList<>();

    @Option(
            names = "--inspector",
            paramLabel = "FILE",
            description = "With a job file: the kernels of a run, for their headers (default: " + InspectorList.FILE
                    + " in the tree or the current folder).")
    private @Nullable Path inspector;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        if (files.stream().noneMatch(JOB_FILE.asMatchPredicate())) {
            return show(List.of(KernelFiles.scan(files, includeDirs, tree)));
        }
        if (files.size() > 1 || !includeDirs.isEmpty()) {
            throw new BadInputException(
                    "a job file lists its own kernels and include_dirs; give it alone, or only kernel files");
        }
        SavedJobFile job = SavedJobFile.read(Path.of(files.get(0)));
        Path list = Objects.requireNonNullElse(
                inspector, Objects.requireNonNullElse(tree, Path.of("")).resolve(InspectorList.FILE));
        if (tree != null) {
            return show(List.of(Scan.ofJob(job.content(), job.name(), tree, list)));
        }
        return LocalSources.read(
                job, shell().environment(), sources -> show(Scan.ofJob(job.content(), job.name(), sources, list)));
    }

    private int show(List<Scan> scans) {
        if (point != null) {
            showDiff(point, PointDiff.of(scans, point));
        } else if (json) {
            terminal().json(Listing.of(scans));
        } else {
            terminal().say(Listing.of(scans).text());
        }
        return ExitCode.DONE;
    }

    private void showDiff(String id, byte[] diff) {
        if (json) {
            terminal()
                    .json(Json.mapper()
                            .createObjectNode()
                            .put("point", id)
                            .put("diff", new String(diff, StandardCharsets.UTF_8)));
        } else if (diff.length == 0) {
            terminal().note("Count 0 changes no file.");
        } else {
            try {
                terminal().copy(new ByteArrayInputStream(diff));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
