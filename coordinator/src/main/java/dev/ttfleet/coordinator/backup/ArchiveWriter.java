package dev.ttfleet.coordinator.backup;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes a gzipped tar, from files that may grow or vanish meanwhile. Its memory does not grow with the archive. */
final class ArchiveWriter {
    private static final int BUFFER = 1 << 16;
    private static final int OWNER_READS_AND_WRITES = 0600;
    private static final int OWNER_ENTERS = 0100;

    private final Gzip gzip;
    private final OutputStream buffered;
    private final TarArchiveOutputStream tar;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER);
    private long files;

    ArchiveWriter(OutputStream out, ArchiveManifest manifest) throws IOException {
        gzip = new Gzip(out);
        buffered = new BufferedOutputStream(gzip, BUFFER);
        tar = new TarArchiveOutputStream(buffered, StandardCharsets.UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        byte[] json = Json.bytes(manifest);
        begin(ArchiveManifest.NAME, json.length, FileTime.from(manifest.created()));
        tar.write(json);
        tar.closeArchiveEntry();
    }

    /** Adds a file, or a folder with all that it holds, less the files that are being written under a scratch name. */
    void tree(String name, Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            file(name, path);
            return;
        }
        folder(name, path);
        for (Path child : Folders.children(path)) {
            String childName = name + "/" + child.getFileName();
            if (!isScratch(childName)) {
                tree(childName, child);
            }
        }
    }

    /** An artefact's name is its user's, whatever it ends with. */
    private static boolean isScratch(String name) {
        return name.endsWith(".lock")
                ? name.startsWith(Contents.MIRRORS)
                : name.endsWith(".tmp") && !name.contains("/artefacts/") && !name.contains("/refs/");
    }

    /** Adds a folder without what it holds. */
    void folder(String name, Path folder) throws IOException {
        begin(name + "/", 0, modified(folder));
        tar.closeArchiveEntry();
    }

    /** Returns false if there is no such file. */
    boolean file(String name, Path file) throws IOException {
        try (FileChannel content = FileChannel.open(file)) {
            file(name, content, modified(file));
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Adds as much as the file holds now. */
    void file(String name, FileChannel content, FileTime modified) throws IOException {
        long left = content.size();
        gzip.compress(!name.endsWith(".pack"));
        begin(name, left, modified);
        while (left > 0) {
            int read = content.read(buffer.clear().limit((int) Math.min(BUFFER, left)));
            if (read < 0) {
                throw new IOException(name + " shrank while it was read; back up again");
            }
            tar.write(buffer.array(), 0, read);
            left -= read;
        }
        tar.closeArchiveEntry();
        files++;
    }

    /** Ends the archive, leaves its stream open, and returns the number of files in it. */
    long finish() throws IOException {
        tar.finish();
        buffered.flush();
        gzip.finish();
        return files;
    }

    static FileTime modified(Path path) {
        // Whole seconds fit the plain header.
        return FileTime.from(path.toFile().lastModified() / 1000, TimeUnit.SECONDS);
    }

    private void begin(String name, long size, FileTime modified) throws IOException {
        var entry = new TarArchiveEntry(name);
        entry.setMode(OWNER_READS_AND_WRITES | (entry.isDirectory() ? OWNER_ENTERS : 0));
        entry.setSize(size);
        entry.setLastModifiedTime(modified);
        tar.putArchiveEntry(entry);
    }

    /** Git's packs are most of the bytes, and are compressed already. */
    private static final class Gzip extends GZIPOutputStream {
        Gzip(OutputStream out) throws IOException {
            super(out, BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }

        void compress(boolean wanted) {
            def.setLevel(wanted ? Deflater.BEST_SPEED : Deflater.NO_COMPRESSION);
        }
    }
}
