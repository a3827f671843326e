package dev.ttfleet.coordinator.backup;

import dev.ttfleet.common.api.Release;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.disk.Scratch;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.store.DatabaseCopy;
import dev.ttfleet.coordinator.store.StoreException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An archive of a data folder. Taking one only reads the folder, so its coordinator need not know, or run. The database
 * is copied first: mirrors keep what jobs name, so the later copy of them has every commit that it names.
 *
 * @param files how many it holds
 * @param bytes its own size
 */
public record Backup(String file, Instant created, String release, boolean logs, long files, long bytes) {
    private static final DateTimeFormatter NAME =
            DateTimeFormatter.ofPattern("'ttfleet-'uuuuMMdd'T'HHmmss'Z.tar.gz'").withZone(ZoneOffset.UTC);

    static Backup of(Path file, ArchiveManifest manifest, long files) throws IOException {
        return new Backup(
                file.toString(), manifest.created(), manifest.release(), manifest.logs(), files, Files.size(file));
    }

    /**
     * Returns once the archive is on disk under its name, whole.
     *
     * @param target a new file, an earlier backup to replace, or a folder to put it in
     */
    public static Backup take(Path data, Path target, boolean logs, Instant now) throws IOException {
        Path file = (Files.isDirectory(target) ? target.resolve(NAME.format(now)) : target)
                .toAbsolutePath()
                .normalize();
        Path folder = Objects.requireNonNull(file.getParent());
        check(data, file, folder);
        var manifest = new ArchiveManifest(
                ArchiveManifest.FORMAT, now.truncatedTo(ChronoUnit.SECONDS), Release.version(), logs);
        Scratch held = Scratch.open(folder, ".ttfleet-backup-");
        Path scratch = held.path();
        Path draft = scratch.resolve("archive");
        Path database = scratch.resolve(Contents.DATABASE);
        // For Ctrl-C, which runs no finally block.
        Stream.of(draft, database, scratch.resolve(Contents.DATABASE + "-journal"))
                .forEach(it -> it.toFile().deleteOnExit());
        try (held) {
            DatabaseCopy.take(data.resolve(Contents.DATABASE), database);
            Files.createFile(draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            long files;
            try (FileChannel out = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                var archive = new ArchiveWriter(Channels.newOutputStream(out), manifest);
                archive.file(Contents.DATABASE, database);
                Files.delete(database);
                addFiles(archive, data, logs);
                files = archive.finish();
                out.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            AtomicFile.sync(folder);
            return of(file, manifest, files);
        } catch (StoreException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void addFiles(ArchiveWriter archive, Path data, boolean logs) throws IOException {
        for (String name : Contents.CREDENTIALS) {
            archive.file(name, data.resolve(name));
        }
        for (Path mirror : Folders.children(data.resolve(Contents.MIRRORS))) {
            if (mirror.toString().endsWith(".git")) {
                new MirrorCopy(archive, mirror).write();
            }
        }
        archive.tree(Contents.REPORTS, data.resolve(Contents.REPORTS));
        if (logs) {
            archive.tree(Contents.LOGS, data.resolve(Contents.LOGS));
        }
    }

    private static void check(Path data, Path file, Path folder) throws IOException {
        if (Files.exists(data) && !Files.isReadable(data)) {
            throw new BadInputException("this user cannot read " + data + "; run this as the coordinator's user");
        }
        for (String name : List.of(Contents.DATABASE, Contents.CA_KEY)) {
            if (!Files.exists(data.resolve(name))) {
                throw new BadInputException(
                        "--data " + data + " is not a coordinator's data folder: it has no " + name);
            }
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new BadInputException(folder + " is not a folder that this user can write to");
        }
        for (String name : Contents.FOLDERS) {
            if (Files.exists(data.resolve(name))
                    && folder.toRealPath().startsWith(data.resolve(name).toRealPath())) {
                throw new BadInputException(file + " would be a part of its own backup; put it elsewhere");
            }
        }
        if (Files.exists(file) && !(Files.isRegularFile(file) && (Files.size(file) == 0 || isBackup(file)))) {
            throw new BadInputException(file + " exists and is no backup, so it is left as it was; name another file");
        }
    }

    private static boolean isBackup(Path file) throws IOException {
        try (ArchiveReader earlier = ArchiveReader.open(file)) {
            earlier.manifest();
            return true;
        } catch (BadInputException e) {
            return false;
        }
    }
}
