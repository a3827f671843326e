package dev.ttfleet.coordinator.backup;

import dev.ttfleet.coordinator.store.DatabaseCopy;
import dev.ttfleet.coordinator.store.StoreException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Unpacks an archive into a scratch folder, for its owner alone, and checks all of it on the way. */
final class Unpacking {
    private static final FileAttribute<?> PRIVATE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private final ArchiveReader archive;
    private final Path scratch;

    /** Logs are evicted by their folders' times, which each new file would move. */
    private final Map<Path, FileTime> folders = new HashMap<>();

    Unpacking(ArchiveReader archive, Path scratch) {
        this.archive = archive;
        this.scratch = scratch;
    }

    /**
     * Returns the number of files in the archive.
     *
     * @param wanted which entries to write; the others are only read
     */
    long run(Predicate<String> wanted, Instant now) throws IOException {
        long files = 0;
        for (Optional<ArchiveReader.Entry> next = archive.next(); next.isPresent(); next = archive.next()) {
            ArchiveReader.Entry entry = next.get();
            files += entry.folder() ? 0 : 1;
            if (wanted.test(entry.name())) {
                write(entry);
            } else {
                archive.copyTo(OutputStream.nullOutputStream());
            }
        }
        for (String name : List.of(Contents.DATABASE, Contents.CA_KEY)) {
            if (scratch.resolve(name).toFile().length() == 0) {
                throw archive.refusal("has no " + name);
            }
        }
        try {
            DatabaseCopy.revive(scratch.resolve(Contents.DATABASE), now);
        } catch (StoreException e) {
            throw archive.refusal(
                    "cannot be used: " + String.valueOf(e.getMessage()).replace(scratch + "/", ""));
        }
        for (Map.Entry<Path, FileTime> folder : folders.entrySet()) {
            Files.setLastModifiedTime(folder.getKey(), folder.getValue());
        }
        return files;
    }

    private void write(ArchiveReader.Entry entry) throws IOException {
        Path path = scratch.resolve(entry.name());
        try {
            if (entry.folder()) {
                folders.put(Files.createDirectories(path), entry.modified());
                return;
            }
            Path folder = Objects.requireNonNull(path.getParent());
            if (!folders.containsKey(folder)) {
                Files.createDirectories(folder);
            }
            try (FileChannel file =
                    FileChannel.open(path, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), PRIVATE)) {
                archive.copyTo(Channels.newOutputStream(file));
                // The coordinator does not wait for its logs either, and there may be millions.
                if (!entry.name().startsWith(Contents.LOGS)) {
                    file.force(true);
                }
            }
            Files.setLastModifiedTime(path, entry.modified());
        } catch (FileAlreadyExistsException e) {
            throw archive.refusal("holds " + entry.name() + " twice");
        }
    }
}
