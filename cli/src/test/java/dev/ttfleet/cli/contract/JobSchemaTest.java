package dev.ttfleet.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.contract.Contract.Place;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.job.spec.JobFile;
import dev.ttfleet.coordinator.source.GitSources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The schema of job files against their parser. */
class JobSchemaTest {
    private static final Map<String, String> LEAST = Map.of(
            "sweep", "{kind: sweep, source: {repo: REPO}, test: {command: t}}",
            "bisect", "{kind: bisect, source: {repo: REPO}, test: {command: t}, bisect: {good: main~1}}",
            "matrix", "{kind: matrix, source: {repo: REPO}, test: {command: t}}");

    private static final List<String> GROUPS_OF_ROLES = List.of("compute", "dataflow", "any");

    /** Between them, they reach every place that has keys. */
    private static final List<String> FULL = List.of("""
            kind: sweep
            priority: 5
            source: {repo: REPO, workspace: view, beside: {other: {repo: REPO}}}
            build: {command: make, timeout: 1m30s}
            test: {command: t, runs: 2, warmup: 1, dispatch: slow, repeat: new-process, visible_devices: pci, patterns: {hang: [stuck]}}
            boards: {arch: wh, type: n150, max: 2, count: 1}
            sweep:
              counts: [1-3, 8]
              hooks: auto
              delays: live
              stop: first-finding
              max_hangs: 2
              escalate: [coarse]
              max_pairs: 5
              cores: [{x: 1, y: 0}]
              actors: {mine: {role: math, file: kernels/compute.cpp}}
              sites: {add: [{file: kernels/compute.cpp, line: 3}]}
              vocabulary: {my_barrier: [math]}
              fillers: [risc_nop, {name: own, risc: fence, roles: [math]}]
              placements: before
              minimize:
                parameters: {WIDTH: 64}
                patches: [{name: less, text: "--- a/note\\n+++ b/note\\n@@ -1 +1 @@\\n-old\\n+new\\n"}]
            """, """
            kind: bisect
            source: {repo: REPO}
            test: {command: t}
            bisect:
              good: main~1
              metric: {pattern: 'x=(\\d+)', better: lower, threshold: 5}
              on_hang: bad
              on_build_failure: bad
              max_runs: 10
              max_repairs: 1
              fixer: {command: mend}
              pins: [{file: pin.cmake, variable: INNER, repo: REPO, path: inner}, {submodule: llk}]
            """, """
            kind: matrix
            source: {repo: REPO}
            test: {command: t}
            boards: none
            matrix:
              axes: {MODE: [0, 1], KERNEL: {glob: 'kernels/*.cpp'}}
              exclude: [{MODE: 1}]
              metrics: {latency: {pattern: 'x=(\\d+)', better: lower}}
              margin: 0.5%
              cpu: one
            """);

    @TempDir
    static Path root;

    private static GitSources sources;
    private static Repository op;

    @BeforeAll
    static void makeASource() throws IOException {
        op = UntilizeStory.repository(root.resolve("op"));
        op.write("note", "old\n")
                .write("pin.cmake", "set(INNER " + op.git().text("rev-parse", "HEAD") + ")\n")
                .write(
                        "kernels/compute.cpp",
                        "void kernel_main() {\n  int tiles = 1;\n  tiles += 1;\n  tile_regs_acquire();\n}\n")
                .commit("Pin it");
        sources = GitSources.open(
                root.resolve("mirrors"), (tree, path) -> CompletableFuture.completedFuture(Optional.of(new byte[0])));
    }

    @AfterAll
    static void close() {
        sources.close();
    }

    private static String filled(String job) {
        return job.replace("REPO", op.folder().toString());
    }

    @Test
    void theSchemaHasTheParsersKeysWordsAndRangesAndNoOther() {
        var asked = new Questions();
        for (String job : FULL) {
            assertThat(Contract.jobFaults(Contract.yaml(filled(job)))).isEmpty();
            Value file = asked.about(Yaml.read(filled(job).getBytes(StandardCharsets.UTF_8), "job"), "");
            JobKind<?> kind = JobFile.kind(file, Kinds.all());
            kind.plan(JobFile.read(file, kind, "job", false, sources), file.section(kind.name()), sources);
        }
        var places = new TreeMap<String, List<Place>>();
        gather(new Place(Contract.JOB, ""), "", places);

        var keys = new TreeMap<String, Set<String>>();
        places.forEach((path, schemas) ->
                schemas.forEach(schema -> schema.properties().forEach((key, value) -> {
                    keys.computeIfAbsent(path, it -> new TreeSet<>()).add(key);
                    assertThat(value.node().path("description").asText())
                            .as("the description of %s.%s", path, key)
                            .isNotBlank();
                })));
        assertThat(keys).as("the keys of schemas/job.json").containsExactlyInAnyOrderEntriesOf(asked.keys);
        asked.words.forEach((path, words) -> assertThat(places.get(path).stream()
                        .flatMap(it -> it.words().stream())
                        .filter(it -> !GROUPS_OF_ROLES.contains(it) || words.contains(it))
                        .collect(Collectors.toSet()))
                .as(path)
                .isEqualTo(words));
        asked.ranges.forEach((path, range) -> assertThat(places.get(path).stream()
                        .flatMap(it -> it.parts().stream())
                        .map(it -> List.of(
                                it.node().path("minimum").asInt(),
                                it.node().path("maximum").asInt())))
                .as(path)
                .contains(range));
    }

    private static void gather(Place schema, String path, Map<String, List<Place>> into) {
        into.computeIfAbsent(path, it -> new ArrayList<>()).add(schema);
        schema.under("items").forEach(it -> gather(it, path, into));
        schema.under("additionalProperties").forEach(it -> gather(it, path + ".*", into));
        schema.properties().forEach((key, value) -> gather(value, path + "." + key, into));
    }

    private static void parse(JsonNode job) {
        new Intake(Kinds.all(), sources, false).dryRun(Json.bytes(job), "job");
    }

    private static ObjectNode least(String kind) {
        return (ObjectNode) Contract.yaml(filled(LEAST.get(kind)));
    }

    @Test
    void theLeastFileOfEachKindPassesBoth() {
        assertThat(LEAST.keySet())
                .containsExactlyInAnyOrderElementsOf(Kinds.all().names());
        for (String kind : LEAST.keySet()) {
            parse(least(kind));
            assertThat(Contract.jobFaults(least(kind))).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sweep  | kind: swep
            sweep  | colour: red
            sweep  | priority: 101
            sweep  | preset: tt-xla
            sweep  | matrix: {cpu: one}
            sweep  | source: {ref: main}
            sweep  | source: {repo: REPO, path: /opt/tree}
            sweep  | source: {path: opt/tree}
            sweep  | {source: {path: /opt/tree}, build: {command: make}}
            sweep  | build: {timeout: 1h}
            sweep  | test: {runs: 3}
            sweep  | test: {command: ' '}
            sweep  | test: {command: [a, b]}
            sweep  | test: {command: t, runs: 0}
            sweep  | test: {command: t, timeout: soon}
            sweep  | test: {command: t, dir: ../up}
            sweep  | test: {command: t, env: {TT_VISIBLE_DEVICES: 0}}
            sweep  | test: {command: t, env: {1ST: x}}
            sweep  | test: {command: t, patterns: {crash: x}}
            sweep  | boards: none
            sweep  | boards: {type: n200}
            sweep  | sweep: {countz: 5}
            sweep  | sweep: {counts: few}
            sweep  | sweep: {counts: 20001}
            sweep  | sweep: {refs: [main]}
            sweep  | sweep: {hooks: manual}
            sweep  | sweep: {hooks: manual, fillers: all, actors: {math: {file: note, positions: [start]}}}
            sweep  | sweep: {actors: {math: {file: note, positions: [start]}}}
            sweep  | sweep: {actors: {math: {file: /abs.cpp}}}
            sweep  | sweep: {fillers: [{name: own}]}
            bisect | bisect: {bad: main}
            bisect | source: {repo: REPO, ref: main}
            bisect | bisect: {good: main~1, flaky: maybe}
            bisect | bisect: {good: main~1, flaky: true, confidence: 0.5}
            bisect | bisect: {good: main~1, metric: {pattern: x, threshold: 5, min_change: 0.1}}
            bisect | bisect: {good: main~1, pins: [{submodule: llk, path: llk}]}
            bisect | bisect: {good: main~1, pins: [{file: pin.cmake, repo: REPO, path: inner}]}
            matrix | matrix: {margin: 0.5}
            matrix | matrix: {axes: {MODE: []}}
            matrix | matrix: {axes: {bad-name: [1]}}
            matrix | matrix: {metrics: {latency: {better: lower}}}
            """)
    void whatTheParserRefusesTheSchemaRefuses(String kind, String change) {
        JsonNode job = least(kind).setAll((ObjectNode) Contract.yaml(filled(change)));

        assertThatThrownBy(() -> parse(job)).isInstanceOf(BadInputException.class);
        assertThat(Contract.jobFaults(job)).isNotEmpty();
    }

    @Test
    void everyExampleTemplateAndJobFileInTheManualIsValid() throws IOException {
        var jobs = new TreeMap<String, JsonNode>();
        for (String folder : List.of("../examples", "src/main/resources", "../docs", "../README.md")) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                for (Path file : files.toList()) {
                    if (file.toString().endsWith(".yaml")
                            && Files.readString(file).matches("(?ms).*^kind: [a-z].*")) {
                        // The lab fills in its own files as it writes them.
                        jobs.put(
                                file.toString(),
                                Contract.yaml(Files.readString(file).replace("%s", "filled")));
                    } else if (file.toString().endsWith(".md")) {
                        Pattern.compile("(?s)```yaml\n(.*?)```")
                                .matcher(Files.readString(file))
                                .results()
                                .forEach(block -> whole(Contract.yaml(block.group(1)))
                                        .ifPresent(job -> jobs.put(file + " at " + block.start(), job)));
                    }
                }
            }
        }

        assertThat(jobs.keySet())
                .anyMatch(it -> it.contains("examples"))
                .anyMatch(it -> it.contains("command"))
                .anyMatch(it -> it.contains("docs"));
        assertThat(jobs)
                .allSatisfy((where, job) ->
                        assertThat(Contract.jobFaults(job)).as(where).isEmpty());
    }

    /** The manual also shows parts of job files, and files of other kinds. */
    private static Optional<JsonNode> whole(JsonNode block) {
        if (block.has("kind")) {
            return Optional.of(block);
        }
        if (new Place(Contract.JOB, "")
                .properties().keySet().stream().filter(it -> !it.equals("name")).noneMatch(block::has)) {
            return Optional.empty();
        }
        ObjectNode job =
                least(LEAST.keySet().stream().filter(block::has).findAny().orElse("matrix"));
        block.forEachEntry((key, value) ->
                job.set(key, job.get(key) instanceof ObjectNode own ? own.setAll((ObjectNode) value) : value));
        return Optional.of(job);
    }

    @Test
    void initPointsAFileToTheSchemaBesideIt() throws IOException {
        Path folder = Files.createDirectory(root.resolve("jobs"));
        Ran.command(Map.of(), "init", "sweep", folder.resolve("op.yaml"), "--schema")
                .exited(0);

        assertThat(folder.resolve("op.yaml"))
                .content()
                .startsWith("# yaml-language-server: $schema=job.schema.json\n# ");
        assertThat(folder.resolve("job.schema.json")).hasContent(Contract.text(Contract.JOB));
        assertThat(Ran.command(Map.of(), "schema").exited(0).out()).isEqualTo(Contract.text(Contract.JOB));
    }
}
