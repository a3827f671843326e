package dev.ttfleet.coordinator.backup;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.disk.Scratch;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.store.DataLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;

/**
 * Makes a data folder of an archive. The archive is unpacked inside the folder, which may be a mount point, and moves
 * into place only once all of it has been checked. While the scratch folder exists, no coordinator starts there.
 */
public final class Restore {
    private static final String SCRATCH = ".restoring";
    private static final List<String> NOT_DATA = List.of(DataLock.NAME, "lost+found");

    private Restore() {}

    /** Checks all of an archive, and keeps nothing. */
    public static Backup check(Path file, Instant now) throws IOException {
        try (Scratch scratch = Scratch.open("ttfleet-restore-");
                ArchiveReader archive = ArchiveReader.open(file)) {
            ArchiveManifest manifest = archive.manifest();
            return Backup.of(
                    file,
                    manifest,
                    new Unpacking(archive, scratch.path())
                            .run(List.of(Contents.DATABASE, Contents.CA_KEY)::contains, now));
        }
    }

    /** Restores into a folder that is absent or empty, and leaves it so if the archive is refused. */
    public static Backup into(Path data, Path file, Instant now) throws IOException {
        try (ArchiveReader archive = ArchiveReader.open(file)) {
            ArchiveManifest manifest = archive.manifest();
            requireNoData(data);
            boolean existed = Files.exists(data);
            DataLock lock = DataLock.take(data);
            try (lock) {
                requireNoData(data);
                return Backup.of(file, manifest, fill(data, archive, now));
            } finally {
                if (Folders.children(data).equals(List.of(data.resolve(DataLock.NAME)))) {
                    Folders.delete(existed ? data.resolve(DataLock.NAME) : data);
                }
            }
        }
    }

    /** A coordinator would take what is there for a new folder, and make another CA and other tokens. */
    public static void refuseUnfinished(Path data) throws IOException {
        if (Files.exists(data.resolve(SCRATCH))) {
            throw new IOException("a restore into " + data + " did not finish; run ttfleet restore again");
        }
    }

    private static long fill(Path data, ArchiveReader archive, Instant now) throws IOException {
        Path scratch = data.resolve(SCRATCH);
        for (String name : Contents.all()) {
            Folders.delete(data.resolve(name));
        }
        Folders.delete(scratch);
        Files.createDirectory(scratch);
        long files;
        try {
            requireOwner(data, Files.getOwner(scratch).getName());
            files = new Unpacking(archive, scratch).run(name -> true, now);
        } catch (IOException | RuntimeException e) {
            Folders.delete(scratch);
            throw e;
        }
        for (Path part : Folders.children(scratch)) {
            Files.move(part, data.resolve(scratch.relativize(part)), StandardCopyOption.ATOMIC_MOVE);
        }
        AtomicFile.sync(data);
        Files.delete(scratch);
        AtomicFile.sync(data);
        return files;
    }

    /** What an interrupted restore left is no data. */
    private static void requireNoData(Path data) throws IOException {
        if (Files.exists(data) && !Files.isDirectory(data)) {
            throw new BadInputException("--data " + data + " is not a folder");
        }
        boolean interrupted = Files.exists(data.resolve(SCRATCH));
        for (Path child : Folders.children(data)) {
            String name = String.valueOf(child.getFileName());
            if (!NOT_DATA.contains(name)
                    && !(interrupted && (name.equals(SCRATCH) || Contents.all().contains(name)))) {
                throw new BadInputException(
                        "--data " + data + " holds " + name
                                + " already, and a restore overwrites nothing; stop its coordinator and move the folder aside, or name a new one");
            }
        }
    }

    private static void requireOwner(Path data, String user) throws IOException {
        String owner = Files.getOwner(data).getName();
        if (user.equals("root") && !owner.equals(user)) {
            throw new BadInputException(
                    data + " belongs to " + owner + ", who could not read what root restores; run this as " + owner);
        }
    }
}
