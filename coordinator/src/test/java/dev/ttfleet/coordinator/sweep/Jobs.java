package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.Carryover;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/** Plans sweeps of a small source that is held in memory. */
final class Jobs implements Sources {
    static final String COMPUTE =
            "#define NOP_COUNT 0\n#define NOP_THREAD 0\n#define NOP_POS 0\nvoid kernel_main() {}\n";
    static final String MATH = "actors: {math: {file: compute.cpp, positions: [start, after_wait]}}";
    static final String MATH_AND_READER =
            "actors: {reader: {file: reader.cpp, positions: [start]}, math: {file: compute.cpp, positions: [start]}}";

    final Map<String, String> files =
            new HashMap<>(Map.of("compute.cpp", COMPUTE, "reader.cpp", "#define R_NOP_COUNT 0\n#define R_NOP_POS 0\n"));
    final Map<String, String> carried = new HashMap<>();
    int runs = 10;

    static Value yaml(String text) {
        return Yaml.read(text.getBytes(StandardCharsets.UTF_8), "job.yaml");
    }

    /** The keys of a {@code sweep} section with manual hooks, separated by commas. */
    static SweepPlan manual(String keys) {
        return new Jobs().plan("hooks: manual, " + keys);
    }

    /** With manual hooks at positions p0, p1 and so on of math. */
    static SweepPlan withPositions(String keys, int positions) {
        return manual(keys + ", actors: {math: {file: compute.cpp, positions: "
                + IntStream.range(0, positions).mapToObj(it -> "p" + it).toList() + "}}");
    }

    /** As a coordinator would read it back from its store. */
    SweepPlan plan(String keys) {
        Value file = yaml("sweep: {" + keys + "}");
        Trial trial = new Trial(
                "./test.sh",
                null,
                null,
                "",
                Map.of(),
                runs,
                0,
                Duration.ofMinutes(2),
                null,
                Trial.Dispatch.SLOW,
                Trial.Repeat.IN_PROCESS,
                Trial.VisibleDevices.AUTO,
                Trial.Workspace.VIEW,
                List.of(),
                Capture.NOTHING,
                true,
                List.of());
        var spec = new JobSpec(
                "untilize",
                new Tree(Source.of(freeze("/srv/op", "main")), null),
                trial,
                Fixtures.ANY_BOARD,
                BoardFilter.ANY,
                file);
        return Json.read(Json.text(new SweepKind().plan(spec, file.required("sweep"), this)), SweepPlan.class);
    }

    @Override
    public Checkout freeze(String repo, String ref) {
        return new Checkout(repo, "op", DigestUtils.sha256Hex(ref).substring(0, 40));
    }

    @Override
    public Checkout freeze(Checkout sibling, String ref) {
        return freeze(sibling.repo(), ref);
    }

    @Override
    public Optional<byte[]> read(Source source, String path) {
        return Optional.ofNullable(files.get(path)).map(it -> it.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public List<String> files(Checkout checkout, String glob) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Commit> history(Checkout tip, List<String> excluded, boolean firstParent) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Commit commit(Checkout checkout) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> mergeBases(Checkout checkout, String other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Carryover carryover() {
        return keys ->
                keys.stream().filter(carried::containsKey).distinct().collect(Collectors.toMap(it -> it, carried::get));
    }
}
