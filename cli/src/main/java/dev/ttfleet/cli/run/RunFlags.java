package dev.ttfleet.cli.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.cli.flags.TestFlags;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How to build and run. A flag wins over the project file, whose sections are those of a job file. */
public final class RunFlags {
    private static final String PROJECT_FILE = ".ttfleet.yaml";
    private static final List<String> SECTIONS = List.of("source", "build", "test", "boards", "matrix", "sweep");

    @Option(
            names = {"-n", "--runs"},
            paramLabel = "RUNS",
            description = "How often to run it (default: 1; in a sweep, 10 for each point).")
    private @Nullable String runs;

    @Mixin
    private final TestFlags testFlags = new TestFlags();

    @Option(
            names = {"-e", "--env"},
            paramLabel = "NAME=VALUE",
            description = "A variable for the command.")
    private Map<String, String> env = new LinkedHashMap<>();

    @Option(
            names = "--boards",
            paramLabel = "N",
            description = "Boards of one host for each run: a number, all or none.")
    private @Nullable String boards;

    @Option(names = "--arch", paramLabel = "ARCH", description = "wormhole or blackhole.")
    private @Nullable String arch;

    @Option(names = "--type", paramLabel = "TYPE", description = "A board type, such as n150 or ttsim.")
    private @Nullable String type;

    @Option(names = "--project", paramLabel = "FILE", description = "In place of .ttfleet.yaml in the checkout's root.")
    private @Nullable Path project;

    private Optional<Path> projectFile(Path root) {
        return Optional.ofNullable(project)
                .or(() -> Optional.of(root.resolve(PROJECT_FILE)).filter(Files::exists));
    }

    /** A refusal of the job, in the terms of what the user wrote. */
    public String explain(Exception refusal, Path root) {
        return FlagsFile.explain(
                refusal,
                projectFile(root).map(it -> "in the flags or " + it + ": ").orElse(""));
    }

    /** A matrix of one cell. */
    public ObjectNode matrix(WorkingFolder place, List<String> words, List<String> artefacts) {
        ObjectNode job = job("matrix", place, words);
        job.remove("sweep");
        // Python holds back what it prints to a pipe, and the user is watching.
        job.withObject("/test/env").putIfAbsent("PYTHONUNBUFFERED", job.textNode("1"));
        String prefix = place.folder().isEmpty() ? "" : place.folder().replaceAll("[*?\\[]", "[$0]") + "/";
        for (String glob : artefacts) {
            job.withObjectProperty("matrix")
                    .withArrayProperty("artefacts")
                    .add(glob.startsWith("/") ? glob : prefix + glob);
        }
        return job;
    }

    public ObjectNode sweep(WorkingFolder place, List<String> words) {
        ObjectNode job = job("sweep", place, words);
        job.remove("matrix");
        return job;
    }

    private ObjectNode job(String kind, WorkingFolder place, List<String> words) {
        ObjectNode job = projectFile(place.root()).map(RunFlags::read).orElseGet(Json.mapper()::createObjectNode);
        String command = words.stream().map(place::relative).map(ShellWord::of).collect(Collectors.joining(" "));
        String name = Text.line(command);
        job.put("kind", kind)
                .put("name", name.length() <= 80 ? name : name.substring(0, name.offsetByCodePoints(77, -1)) + "...");
        ObjectNode source = job.withObjectProperty("source");
        if (place.asBuilt()) {
            job.remove("build");
            source.remove(List.of("repo", "ref")).put("path", place.root().toString());
            if (!place.metalRoot().isEmpty()) {
                source.putIfAbsent("metal_root", job.textNode(place.metalRoot()));
            }
        } else {
            source.putIfAbsent("repo", job.textNode("."));
        }
        ObjectNode test = job.withObjectProperty("test").put("command", command).put("dir", place.folder());
        if (place.asBuilt() && place.slowDispatch()) {
            test.putIfAbsent("dispatch", job.textNode("slow"));
        }
        env.forEach(test.withObjectProperty("env")::put);
        testFlags.addTo(job);
        if (place.asBuilt() && job.has("build")) {
            throw new BadInputException(
                    "--local uses the checkout as it is built; build it first, and leave out --build");
        }

        FlagsFile.given("--runs", runs).ifPresent(it -> test.put("runs", it));
        chooseBoards(job);
        return job;
    }

    private void chooseBoards(ObjectNode job) {
        if ((boards != null || arch != null || type != null)
                && !job.path("boards").isObject()) {
            job.putObject("boards");
        }
        if (type != null || arch != null || "none".equalsIgnoreCase(boards)) {
            job.withObjectProperty("boards").remove(List.of("arch", "type"));
        }
        FlagsFile.given("--boards", boards)
                .ifPresent(it -> job.withObjectProperty("boards").put("count", it));
        FlagsFile.given("--arch", arch)
                .ifPresent(it -> job.withObjectProperty("boards").put("arch", it));
        FlagsFile.given("--type", type)
                .ifPresent(it -> job.withObjectProperty("boards").put("type", it));
    }

    private static ObjectNode read(Path file) {
        Value top = Yaml.readOrEmpty(UserFiles.read(file, "project file"), file.toString())
                .only("source", "image", "setup", "build", "test", "boards", "matrix", "sweep");
        ObjectNode job = Json.mapper().createObjectNode();
        for (String key : List.of("image", "setup")) {
            top.optional(key).ifPresent(it -> job.put(key, it.text()));
        }
        for (String name : SECTIONS) {
            Value section = top.section(name);
            if (name.equals("boards") && !section.isMap()) {
                job.put(name, section.text());
                continue;
            }
            for (String typed : section.entries().keySet()) {
                String key = typed.toLowerCase(Locale.ROOT);
                section.optional(key)
                        .ifPresent(value -> job.withObjectProperty(name).set(key, asJson(key, value)));
            }
        }
        return job;
    }

    /** Flags add to {@code env} and {@code artefacts}, so those get their full shape. */
    private static JsonNode asJson(String key, Value value) {
        if (value.isMap() || key.equals("env")) {
            ObjectNode map = Json.mapper().createObjectNode();
            value.entries().forEach((name, inner) -> map.set(name, asJson("", inner)));
            return map;
        }
        if (value.isList() || key.equals("artefacts")) {
            ArrayNode list = Json.mapper().createArrayNode();
            value.list().forEach(item -> list.add(asJson("", item)));
            return list;
        }
        return Json.mapper().getNodeFactory().textNode(value.text());
    }
}
