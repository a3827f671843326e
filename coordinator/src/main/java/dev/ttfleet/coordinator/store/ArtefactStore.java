package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.api.Artefact;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Artefacts on disk. They lie among their job's logs, so they share the logs' budget and go when those go. */
public final class ArtefactStore {
    /** Those of a job that has not ended are never evicted, so they need a limit of their own. */
    public static final long MAX_JOB_BYTES = 4L << 30;

    private static final int MAX_TALLIES = 1000;

    private final Path logs;
    private final long jobLimit;
    private final Map<String, Long> tallies = new HashMap<>();

    public ArtefactStore(Path logs, long jobLimit) {
        this.logs = logs;
        this.jobLimit = jobLimit;
    }

    /** Where an artefact of some size may be written before it is {@linkplain #put put} in its place. */
    public Path newDraft(long bytes) throws IOException {
        DiskReserve.USUAL.requireRoom(logs, bytes);
        return Drafts.newFile(logs);
    }

    /** Returns once the file is on disk, whole. One that is there already never changes. */
    public void put(String job, long attempt, String path, Path draft) throws IOException {
        if (!Artefact.isPath(path)) {
            throw new BadInputException("an artefact's path must be relative, and stay inside the tree");
        }
        AtomicFile.sync(draft);
        Path file = folder(job).resolve(Long.toString(attempt)).resolve(path);
        admit(job, draft, file);
        // The agent deletes its copy next, so the name must outlast a power cut too.
        AtomicFile.syncWithFolders(file, logs.relativize(file).getNameCount());
    }

    private synchronized void admit(String job, Path partial, Path file) throws IOException {
        if (Files.isRegularFile(file)) {
            return;
        }
        if (tallies.size() > MAX_TALLIES) {
            tallies.clear();
        }
        Long before = tallies.get(job);
        long after = (before != null ? before : Folders.size(folder(job))) + Files.size(partial);
        if (after > jobLimit) {
            throw new BadInputException("a job's artefacts are limited to " + (jobLimit >> 20) + " MiB");
        }
        Files.createDirectories(file.resolveSibling(""));
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        tallies.put(job, after);
    }

    public Optional<Path> find(String job, long attempt, String path) {
        return Optional.of(path)
                .filter(Artefact::isPath)
                .map(folder(job).resolve(Long.toString(attempt))::resolve)
                .filter(Files::isRegularFile);
    }

    /** The numbers of the attempts that sent any, in order. */
    public List<Long> attempts(String job) throws IOException {
        return Folders.children(folder(job)).stream()
                .map(it -> Long.valueOf(String.valueOf(it.getFileName())))
                .sorted()
                .toList();
    }

    /** Each of an attempt's files by its path. */
    public SortedMap<String, Long> sizes(String job, long attempt) throws IOException {
        Path folder = folder(job).resolve(Long.toString(attempt));
        var sizes = new TreeMap<String, Long>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.filter(Files::isRegularFile)
                        .forEach(file -> sizes.put(
                                folder.relativize(file).toString(),
                                file.toFile().length()));
            }
        }
        return sizes;
    }

    private Path folder(String job) {
        return logs.resolve("jobs").resolve(job).resolve("artefacts");
    }
}
