package dev.ttfleet.cli.endtoend;

import dev.ttfleet.cli.lab.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** A job file, put together from its top-level keys. Values are YAML on one line. */
final class JobText {
    private final Map<String, String> sections = new LinkedHashMap<>();

    /** A sweep of two clean points of the untilize op, with one run each. */
    static JobText sweep(Repository op) {
        return new JobText()
                .with("kind", "sweep")
                .with("name", "small")
                .with("source", "{repo: '%s', ref: main}".formatted(op.folder()))
                .with("build", "{command: ./build.sh}")
                .with("test", "{command: tests/test_untilize.sh, runs: 1}")
                .sweepingMath("0-2", "start");
    }

    JobText sweepingMath(String counts, String positions) {
        return with(
                "sweep",
                "{counts: '%s', hooks: manual, actors: {math: {file: kernels/compute.cpp, positions: [%s]}}}"
                        .formatted(counts, positions));
    }

    JobText with(String key, String value) {
        sections.put(key, value);
        return this;
    }

    JobText without(String key) {
        sections.remove(key);
        return this;
    }

    Path saveIn(Path folder) throws IOException {
        return Files.writeString(folder.resolve("job.yaml"), toString());
    }

    @Override
    public String toString() {
        return sections.entrySet().stream()
                .map(it -> it.getKey() + ": " + it.getValue() + "\n")
                .collect(Collectors.joining());
    }
}
