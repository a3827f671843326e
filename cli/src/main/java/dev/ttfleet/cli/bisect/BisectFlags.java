package dev.ttfleet.cli.bisect;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.cli.flags.TestFlags;
import dev.ttfleet.cli.send.WorkingCopy;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What to bisect. The short flags, but for -B, are those of tt-xla's bisect scripts. */
public final class BisectFlags {
    private static final String SCRIPTS_PATTERN = "Sample per second:\\s*\\K[0-9.]+";

    @Option(
            names = {"-g", "--good"},
            required = true,
            paramLabel = "REF",
            description = "A commit that works.")
    private String good = "";

    @Option(
            names = {"-b", "--bad"},
            paramLabel = "REF",
            description = "One that does not (default: HEAD).")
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
            description = "The worst value of the metric that is still good. Alone, it reads 'Sample per second: N'.")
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
                    "tt-xla, tt-mlir or none (default: what the checkout is). It gives the build and the pins to follow.")
    private @Nullable String preset;

    /** The job file, with every ref resolved in the checkout. */
    public ObjectNode job(WorkingCopy checkout, String repo) throws IOException {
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
}
