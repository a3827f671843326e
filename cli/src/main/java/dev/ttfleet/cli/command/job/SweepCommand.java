package dev.ttfleet.cli.command.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.cli.local.LocalAgent;
import dev.ttfleet.cli.run.RunFlags;
import dev.ttfleet.cli.run.WorkingFolder;
import dev.ttfleet.cli.send.WorkingCopy;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sweep",
        header = "Find the delay that makes a test of this checkout fail.",
        description =
                "Runs the test once to find its kernels and their sites, and says how long the rest will take. Then it delays"
                        + " each site by each count of NOPs, and confirms what fails. It exits with 1 for a finding. The checkout is never changed:"
                        + " it is sent as by run, or with --local used as it is built, in your environment. .ttfleet.yaml in its root can hold the"
                        + " job's sections. Ctrl-C leaves the job running, unless it is --local.",
        footer = {
            "  ttfleet sweep --local -- pytest tests/test_untilize.py -k wide",
            "  ttfleet sweep --simulator ~/sim/libttsim_wh.so --counts 100 -- pytest test.py",
            "  ttfleet sweep --each test --budget 8h -- pytest tests/ttnn/unit_tests",
            "  ttfleet sweep -B ./build_metal.sh --type n300 -- pytest tests/test_matmul.py"
        })
public final class SweepCommand extends StartingCommand {
    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "The test's program and its arguments, which no shell splits again.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--counts",
            paramLabel = "COUNTS",
            description =
                    "The NOP counts to try, such as 1-8,16,32 (default: 0-100, and for a suite also 200, 400 and 800).")
    private @Nullable String counts;

    @Option(
            names = "--delays",
            paramLabel = "WAY",
            description = "live, compiled, or auto for live and then compiled (default: auto).")
    private @Nullable String delays;

    @Option(
            names = "--each",
            paramLabel = "test",
            description = "Sweep each pytest test that the command selects by itself.")
    private @Nullable String each;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "End by then, such as 8h. Confirming a hit may run over.")
    private @Nullable String budget;

    @Option(
            names = "--changed-since",
            paramLabel = "REF",
            description = "With --each: only the tests whose kernels or headers have changed.")
    private @Nullable String changedSince;

    @Option(
            names = "--known",
            paramLabel = "FILE",
            description = "With --each: findings that do not fail the run, an id on each line.")
    private @Nullable Path known;

    @Mixin
    private final RunFlags flags = new RunFlags();

    @Mixin
    private final OutFlag out = new OutFlag();

    @Override
    protected int execute() throws IOException {
        checkFlags();
        var place = WorkingFolder.here("sweep", local(), shell().environment());
        ObjectNode job = flags.sweep(place, words);
        set(job, "counts", counts);
        set(job, "delays", delays);
        set(job, "each", each);
        set(job, "budget", budget);
        set(job, "changed-since", changedSince);
        if (known != null) {
            String inside = Folders.within(
                            place.root(), known.toAbsolutePath().normalize().toString())
                    .orElseThrow(() -> new BadInputException(
                            "--known " + known + " lies outside the checkout; keep it with the tests"));
            set(job, "known", inside);
        }
        if (job.path("sweep").has("changed_since")) {
            ArrayNode files = job.withObjectProperty("sweep").putArray("changed_files");
            WorkingCopy.around(place.root(), "sweep")
                    .changesSince(job.at("/sweep/changed_since").asText())
                    .forEach(files::add);
        }
        try {
            return start(FlagsFile.of(job, place.root()), true, out.folder);
        } catch (BadInputException e) {
            throw new BadInputException(flags.explain(e, place.root()));
        } catch (RefusedException e) {
            throw new RefusedException(e.status(), flags.explain(e, place.root()));
        }
    }

    private static void set(ObjectNode job, String flag, @Nullable String value) {
        FlagsFile.given("--" + flag, value)
                .ifPresent(it -> job.withObjectProperty("sweep").put(flag.replace('-', '_'), it));
    }

    @Override
    SavedJobFile sent(Api api, SavedJobFile file) throws IOException {
        return local() ? file : upload(api, file, WorkingCopy.around(file.folder(), "sweep"), true);
    }

    @Override
    LocalAgent localAgent() throws IOException {
        return callersAgent();
    }
}
