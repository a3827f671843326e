package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Keeps the log folder within its budget by deleting the oldest logs: an ended job's, or a board's recovery's. */
public final class LogEviction {
    private LogEviction() {}

    private record Entry(Path path, FileTime modified, long bytes) {}

    /**
     * Deletes what must go.
     *
     * @param spared the ids of the jobs whose logs stay whatever they take
     */
    public static void apply(Path logs, long budget, Set<String> spared) throws IOException {
        List<Path> paths = new ArrayList<>(Folders.children(logs.resolve("jobs")));
        for (Path board : Folders.children(logs.resolve("boards"))) {
            paths.addAll(Folders.children(board));
        }
        List<Entry> entries = new ArrayList<>();
        for (Path path : paths) {
            entries.add(new Entry(path, Files.getLastModifiedTime(path), Folders.size(path)));
        }
        long total = entries.stream().mapToLong(Entry::bytes).sum();
        entries.sort(Comparator.comparing(Entry::modified));
        for (Entry entry : entries) {
            if (total > budget && !spared.contains(String.valueOf(entry.path().getFileName()))) {
                Folders.delete(entry.path());
                total -= entry.bytes();
            }
        }
    }
}
