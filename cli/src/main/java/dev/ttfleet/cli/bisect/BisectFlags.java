package dev.ttfleet.cli.bisect;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.cli.flags.TestFlags;
import dev.ttfleet.cli.send.LocalWork;
import dev.ttfleet.cli.send.WorkingCopy;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What to bisect. The short flags, but for -B, are those of tt-xla's bisect scripts. */
public final class BisectFlags {
    private static final String SCRIPTS_PATTERN = "(?:Sample|Avg\\. samples) per second:\\s*\\K[0-9.]+";

    @Option(
            names = {"-g", "--good", "--old"},
            required = true,
            paramLabel = "REF",
            description = "The older end: a commit that works.")
    private String good = "";

    @Option(
            names = {"-b", "--bad", "--new"},
            paramLabel = "REF",
            description = "The newer end: one that does not (default: HEAD).")
    private String bad = "HEAD";

    @Option(
            names = {"-c", "--command"},
            required = true,
            paramLabel = "COMMAND",
            description = "The test, run in the root of each commit. Exit 0 is good, 125 untestable, and others bad.")
    private String command = "";

    @Option(
            names = {"-t", "--threshold"},
            paramLabel = "N",
            description =
                    "The worst value of the metric that is still good. Alone, it reads 'Avg. samples per second: N'.")
    private @Nullable String threshold;

    @Option(
            names = {"-p", "--pattern"},
            paramLabel = "PATTERN",
            description = "Finds the metric in the output, as grep -oP would. Without -t, each board is calibrated.")
    private @Nullable String pattern;

    @Option(names = "--lower-is-better", description = "For a metric such as a latency.")
    private boolean lowerIsBetter;

    @Mixin
    private final TestFlags testFlags = new TestFlags();

    @Option(
            names = "--with",
            paramLabel = "FILE",
            description = "Lay this file or folder of the working copy over every commit, as for a new test.")
    private List<Path> with = new ArrayList<>();

    @Option(
            names = "--find",
            paramLabel = "fix",
            description = "Find the commit that mended it: the older end fails, and the newer one passes.")
    private @Nullable String find;

    @Option(
            names = "--bad-if",
            paramLabel = "PATTERN",
            description = "A failure is bad only if its output matches, and otherwise untestable.")
    private @Nullable String badIf;

    @Option(
            names = "--each",
            paramLabel = "test",
            description = "Find a culprit for each pytest test that fails at the bad end.")
    private @Nullable String each;

    @Option(
            names = "--failed-in",
            paramLabel = "JUNIT.xml",
            description = "The same, for the tests that failed in this report, or in this folder of reports.")
    private List<Path> failedIn = new ArrayList<>();

    @Option(
            names = "--fetch",
            paramLabel = "COMMAND",
            description = "Downloads a build of $TTFLEET_COMMIT. The build runs only if it fails.")
    private @Nullable String fetch;

    @Option(
            names = "--available",
            paramLabel = "COMMAND",
            description = "Reads commit ids, and prints those that --fetch can download. They are tested first.")
    private @Nullable String available;

    @Option(
            names = "--boards",
            paramLabel = "N",
            description = "Boards of one host for each run: a number, all or none.")
    private @Nullable String boards;

    @Option(names = "--flaky", description = "The test fails only now and then: search by failure rates.")
    private boolean flaky;

    @Option(
            names = "--outputs",
            paramLabel = "GLOB",
            description = "A commit is bad if these files differ between its runs.")
    private List<String> outputs = new ArrayList<>();

    @Option(names = "--type", paramLabel = "TYPE", description = "A board type, such as n150 or ttsim.")
    private @Nullable String type;

    @Option(names = "--first-parent", description = "Follow only the first parent of each merge.")
    private boolean firstParent;

    @Option(names = "--skip", split = ",", paramLabel = "REF", description = "Commits, or ranges A..B, never to test.")
    private List<String> skip = new ArrayList<>();

    @Option(
            names = {"-r", "--revert"},
            paramLabel = "REF",
            description = "A known regression to take out, in whichever repository has it as an ancestor.")
    private @Nullable String revert;

    @Option(
            names = {"-f", "--fix-build-ref"},
            paramLabel = "REF",
            description = "The commit whose changes may mend a dependency's builds (default: the uplift).")
    private @Nullable String fixRef;

    @Option(
            names = "--fixer",
            paramLabel = "COMMAND",
            description = "Mends a dependency's builds where no patch does; 'claude' is the one that ships.")
    private @Nullable String fixer;

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description =
                    "tt-xla, tt-mlir, tt-metal or none (default: either of the first two, if the checkout is one). It gives the build and the pins to follow.")
    private @Nullable String preset;

    /** The job file, with every ref resolved in the checkout. */
    public ObjectNode job(WorkingCopy checkout, String repo, Consumer<String> notes) throws IOException {
        if (lowerIsBetter && pattern == null && threshold == null) {
            throw new BadInputException("--lower-is-better needs a metric; give -p or -t");
        }
        ObjectNode job = Json.mapper().createObjectNode().put("kind", "bisect");
        job.put("name", Objects.toString(checkout.root().getFileName(), "checkout"));
        Optional<String> chosen = presetFor(checkout);
        chosen.ifPresent(name -> job.put("preset", name));
        job.putObject("source").put("repo", repo);
        testFlags.addTo(job);
        FlagsFile.given("--command", command)
                .ifPresent(it -> job.withObjectProperty("test").put("command", it));
        ObjectNode bisect = job.putObject("bisect")
                .put("good", checkout.resolve("--good", good))
                .put("bad", checkout.resolve("--bad", bad));
        if (chosen.isEmpty() && (fixRef != null || fixer != null)) {
            throw new BadInputException(
                    "-f and --fixer apply to pinned dependencies; give --preset, or submit a job file with pins");
        }
        putRef(bisect, "revert", FlagsFile.given("--revert", revert), checkout);
        putRef(bisect, "fix_ref", FlagsFile.given("--fix-build-ref", fixRef), checkout);
        FlagsFile.given("--type", type)
                .ifPresent(it -> job.withObjectProperty("boards").put("type", it));
        FlagsFile.given("--boards", boards)
                .ifPresent(it -> job.withObjectProperty("boards").put("count", it));
        FlagsFile.given("--fetch", fetch)
                .ifPresent(it -> job.withObjectProperty("build").put("fetch", it));
        FlagsFile.given("--available", available)
                .ifPresent(it -> job.withObjectProperty("build").put("available", it));
        if (fetch != null && chosen.isEmpty()) {
            job.withObjectProperty("build")
                    .putIfAbsent(
                            "command",
                            job.textNode("echo 'error: --fetch failed, and there is no --build' >&2; exit 1"));
        }
        FlagsFile.given("--find", find).ifPresent(it -> bisect.put("find", it));
        FlagsFile.given("--bad-if", badIf).ifPresent(it -> bisect.put("bad_if", it));
        FlagsFile.given("--each", each).ifPresent(it -> bisect.put("each", it));
        FailedTests.in(failedIn, notes)
                .forEach(name -> bisect.withArrayProperty("tests").add(name));
        for (Path file : with) {
            bisect.withArrayProperty("with").add(checkout.pathOf("--with", file));
            bisect.put("with_from", LocalWork.WORKING_COPY);
        }
        FlagsFile.given("--fixer", fixer).ifPresent(it -> bisect.put("fixer", it));
        if (flaky) {
            bisect.put("flaky", true);
        }
        outputs.forEach(glob -> bisect.withArrayProperty("outputs").add(glob));
        if (firstParent) {
            bisect.put("first_parent", true);
        }
        if (pattern != null || threshold != null) {
            ObjectNode metric = bisect.putObject("metric")
                    .put("pattern", FlagsFile.given("--pattern", pattern).orElse(SCRIPTS_PATTERN))
                    .put("better", lowerIsBetter ? "lower" : "higher");
            FlagsFile.given("--threshold", threshold).ifPresent(it -> metric.put("threshold", it));
        }
        if (!skip.isEmpty()) {
            addSkipped(bisect.putArray("skip"), checkout);
        }
        return job;
    }

    private Optional<String> presetFor(WorkingCopy checkout) throws IOException {
        return preset == null
                ? checkout.preset(checkout.resolve("--bad", bad))
                : FlagsFile.given("--preset", preset).filter(name -> !name.equals("none"));
    }

    private void addSkipped(ArrayNode list, WorkingCopy checkout) throws IOException {
        for (String entry : skip) {
            var ends = new ArrayList<String>();
            for (String ref : entry.strip().split("\\.\\.", 2)) {
                ends.add(checkout.resolve("--skip", ref));
            }
            list.add(String.join("..", ends));
        }
    }

    /** A ref that is unknown here may be a dependency's, so it stays as it is. */
    private static void putRef(ObjectNode section, String key, Optional<String> ref, WorkingCopy checkout)
            throws IOException {
        if (ref.isPresent()) {
            section.put(key, checkout.commit(ref.get()).orElse(ref.get()));
        }
    }

    public boolean endsAtHead() {
        return bad.equals("HEAD");
    }

    public boolean carriesFiles() {
        return !with.isEmpty();
    }
}
