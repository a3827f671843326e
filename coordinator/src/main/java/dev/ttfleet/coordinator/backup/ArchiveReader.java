package dev.ttfleet.coordinator.backup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * Reads an archive from its start to its end. Whatever is wrong with it is a {@link BadInputException}; it is known to
 * be whole only once {@link #next} has come to the end, where the checksum is.
 */
final class ArchiveReader implements AutoCloseable {
    private static final int BUFFER = 1 << 16;

    private final Path file;
    private final InputStream plain;
    private final TarArchiveInputStream tar;
    private final byte[] buffer = new byte[BUFFER];

    /** A file or a folder, by its path in a data folder. */
    record Entry(String name, boolean folder, FileTime modified) {}

    private ArchiveReader(Path file, InputStream plain) {
        this.file = file;
        this.plain = plain;
        this.tar = new TarArchiveInputStream(plain, StandardCharsets.UTF_8.name());
    }

    /** Call {@link #manifest} next. */
    static ArchiveReader open(Path file) throws IOException {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new BadInputException(file + " is not a file that can be read");
        }
        InputStream packed = Files.newInputStream(file);
        try {
            return new ArchiveReader(file, new BufferedInputStream(new GZIPInputStream(packed, BUFFER), BUFFER));
        } catch (IOException e) {
            packed.close();
            throw foreign(file);
        }
    }

    ArchiveManifest manifest() {
        try {
            TarArchiveEntry first = tar.getNextEntry();
            if (first == null || !first.getName().equals(ArchiveManifest.NAME)) {
                throw foreign(file);
            }
            JsonNode json = Json.mapper().readTree(tar.readNBytes(BUFFER));
            int format = json.path("format").asInt();
            if (format > ArchiveManifest.FORMAT) {
                throw new BadInputException(file + " has backup format " + format + ", which a newer ttfleet wrote ("
                        + json.path("release").asText() + "); restore it with that release or a later one");
            }
            if (format < 1 || !json.hasNonNull("created")) {
                throw foreign(file);
            }
            return Json.mapper().treeToValue(json, ArchiveManifest.class);
        } catch (EOFException e) {
            throw damaged(e);
        } catch (IOException e) {
            throw foreign(file);
        }
    }

    Optional<Entry> next() {
        try {
            TarArchiveEntry entry = tar.getNextEntry();
            if (entry == null) {
                plain.transferTo(OutputStream.nullOutputStream());
                return Optional.empty();
            }
            boolean folder = entry.getLinkFlag() == TarConstants.LF_DIR;
            String name = folder ? entry.getName().replaceFirst("/$", "") : entry.getName();
            if (!(folder || entry.getLinkFlag() == TarConstants.LF_NORMAL) || !Contents.admits(name, folder)) {
                throw refusal("holds " + name + ", which is no plain file or folder of a coordinator's data");
            }
            return Optional.of(new Entry(name, folder, entry.getLastModifiedTime()));
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    /** Copies the present entry. An {@link IOException} is the target's. */
    void copyTo(OutputStream target) throws IOException {
        for (int read = read(); read >= 0; read = read()) {
            target.write(buffer, 0, read);
        }
    }

    private int read() {
        try {
            return tar.read(buffer);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    BadInputException refusal(String problem) {
        return new BadInputException(file + " " + problem + "; nothing was restored");
    }

    private BadInputException damaged(IOException cause) {
        return refusal(cause instanceof EOFException ? "is cut short" : "is damaged: " + cause.getMessage());
    }

    private static BadInputException foreign(Path file) {
        return new BadInputException(file + " is not an archive that ttfleet backup wrote");
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }
}
