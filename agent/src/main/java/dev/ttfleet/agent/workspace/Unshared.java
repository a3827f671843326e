package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.AtomicFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The files that tests were seen to write, which views then get as copies. It outlives a dropped build, or the same test
 * would spoil every build after it.
 */
final class Unshared {
    private final Path folder;
    private final Map<String, Set<String>> byLineage = new HashMap<>();

    Unshared(Path folder) {
        this.folder = folder;
    }

    synchronized Set<String> of(String lineage) throws IOException {
        Set<String> names = byLineage.get(lineage);
        if (names == null) {
            Path file = folder.resolve(lineage);
            names = Files.exists(file) ? Set.copyOf(Files.readAllLines(file)) : Set.of();
            byLineage.put(lineage, names);
        }
        return names;
    }

    synchronized void add(String lineage, List<String> names) throws IOException {
        var all = new TreeSet<>(of(lineage));
        if (all.addAll(names)) {
            byLineage.put(lineage, Set.copyOf(all));
            AtomicFile.writeDurably(
                    folder.resolve(lineage), String.join("\n", all).getBytes(StandardCharsets.UTF_8));
        }
    }
}
