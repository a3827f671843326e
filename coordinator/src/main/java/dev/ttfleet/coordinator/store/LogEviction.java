package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the log folder within its budget. The oldest logs of ended jobs and of boards' recoveries go first, and then, if
 * that is not enough, the oldest of the jobs that have not ended. For one thread at a time.
 */
public final class LogEviction {
    private static final Logger LOG = LoggerFactory.getLogger(LogEviction.class);

    /** A log that has not grown for this long is taken as complete. */
    private static final Duration QUIET = Duration.ofHours(1);

    private final Path logs;
    private final long budget;

    /** Walking a job's folder costs a call for each attempt, so one that has long been left alone is walked once. */
    private Map<Path, Entry> settled = Map.of();

    public LogEviction(Path logs, long budget) {
        this.logs = logs;
        this.budget = budget;
    }

    private record Entry(Path path, FileTime modified, long bytes) {
        boolean isQuiet(Instant now) {
            return modified.toInstant().plus(QUIET).isBefore(now);
        }
    }

    /**
     * Deletes what must go.
     *
     * @param live the ids of the jobs that have not ended
     */
    public void apply(Set<String> live, Instant now) throws IOException {
        Map<Boolean, List<Entry>> byLife = measure(live, now);
        List<Entry> ended = Objects.requireNonNull(byLife.get(false));
        List<Entry> running = Objects.requireNonNull(byLife.get(true));
        long total = Stream.concat(ended.stream(), running.stream())
                .mapToLong(Entry::bytes)
                .sum();
        long excess = deleteOldest(ended, total - budget);
        if (excess > 0) {
            deleteOldest(quietLogsOf(running, now), excess);
        }
    }

    private Map<Boolean, List<Entry>> measure(Set<String> live, Instant now) throws IOException {
        List<Path> paths = new ArrayList<>(Folders.children(logs.resolve("jobs")));
        for (Path board : Folders.children(logs.resolve("boards"))) {
            paths.addAll(Folders.children(board));
        }
        List<Entry> entries = new ArrayList<>();
        for (Path path : paths) {
            FileTime modified = Files.getLastModifiedTime(path);
            Entry known = settled.get(path);
            entries.add(
                    known != null && known.modified().equals(modified)
                            ? known
                            : new Entry(path, modified, Folders.size(path)));
        }
        Predicate<Entry> isLive =
                entry -> live.contains(String.valueOf(entry.path().getFileName()));
        settled = entries.stream()
                .filter(entry -> !isLive.test(entry) && entry.isQuiet(now))
                .collect(Collectors.toMap(Entry::path, entry -> entry));
        return entries.stream().collect(Collectors.partitioningBy(isLive));
    }

    /** Artefacts stay: they are what a job is run for, and have a limit of their own. */
    private static List<Entry> quietLogsOf(List<Entry> jobs, Instant now) throws IOException {
        List<Entry> quiet = new ArrayList<>();
        for (Entry job : jobs) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(job.path(), "*.log")) {
                for (Path file : files) {
                    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
                    var log = new Entry(file, attributes.lastModifiedTime(), attributes.size());
                    if (log.isQuiet(now)) {
                        quiet.add(log);
                    }
                }
            }
        }
        return quiet;
    }

    /** Returns how many bytes are still to be freed. */
    private static long deleteOldest(List<Entry> entries, long excess) throws IOException {
        long left = excess;
        Iterator<Entry> oldest =
                entries.stream().sorted(Comparator.comparing(Entry::modified)).iterator();
        while (left > 0 && oldest.hasNext()) {
            Entry entry = oldest.next();
            LOG.info("Deleting {}, of {} bytes, to stay within --log-budget", entry.path(), entry.bytes());
            Folders.delete(entry.path());
            left -= entry.bytes();
        }
        return left;
    }
}
