package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.bisect.pins.Pin;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.HostFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Checks the pin reader against lists of pin changes, and makes a dry run of a real uplift. See bench/real-pins. */
public final class RealPins {
    private RealPins() {}

    public static void main(String[] arguments) throws IOException {
        boolean right;
        try (var sources = GitSources.open(Path.of(arguments[0]), HostFiles.NONE)) {
            right = agrees(sources, arguments[1], arguments[2], "TT_MLIR_VERSION", "tt-mlir");
            right &= agrees(sources, arguments[3], arguments[4], "TT_METAL_VERSION", "tt-metal");
            String job =
                    "{kind: bisect, preset: tt-xla, source: {repo: '%s'}, test: {command: 'true'}, bisect: {good: a6b9d854, bad: 3ca42547}}"
                            .formatted(arguments[1].replace("'", "''"));
            List<String> details = new Intake(Kinds.all(), sources, false)
                    .dryRun(job.getBytes(StandardCharsets.UTF_8), "job")
                    .details();
            details.forEach(System.out::println);
            right &= details.contains("The pin of tt-mlir moves 70efb12f5f..fb45bf24c8");
        }
        System.exit(right ? 0 : 1);
    }

    private static boolean agrees(Sources sources, String clone, String csv, String variable, String dependency)
            throws IOException {
        var pin = new Pin(dependency, dependency, "third_party/CMakeLists.txt", variable, null);
        Checkout head = sources.freezeFirst(clone, "HEAD");
        List<String[]> rows = Files.readAllLines(Path.of(csv)).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
        int agreed = 0;
        for (String[] row : rows) {
            Checkout commit = head.at(row[0]);
            List<Optional<String>> read = List.of(
                    pin.valueAt(head.at(sources.commit(commit).parents().get(0)), sources),
                    pin.valueAt(commit, sources));
            if (read.equals(List.of(Optional.of(row[2]), Optional.of(row[3])))) {
                agreed++;
            } else {
                System.out.println(row[0] + ": read " + read + ", listed " + row[2] + " and " + row[3]);
            }
        }
        System.out.println(variable + ": " + agreed + " of " + rows.size() + " rows agree");
        return agreed == rows.size();
    }
}
