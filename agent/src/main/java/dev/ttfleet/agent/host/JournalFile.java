package dev.ttfleet.agent.host;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The journal on disk: a line for each entry, of a CRC-32C in hex, a space and JSON. A line that a crash has torn fails
 * its check and is passed over. For one thread.
 */
final class JournalFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JournalFile.class);
    private static final int PREFIX = 9;

    private final Path file;
    private @Nullable FileOutputStream out;

    JournalFile(Path file) {
        this.file = file;
    }

    List<Entry> read() throws IOException {
        byte[] all;
        try {
            all = Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            return List.of();
        }
        var entries = new ArrayList<Entry>();
        int start = 0;
        for (int end = 0; end <= all.length; end++) {
            if (end == all.length || all[end] == '\n') {
                if (end > start) {
                    parse(all, start, end).ifPresent(entries::add);
                }
                start = end + 1;
            }
        }
        return entries;
    }

    private Optional<Entry> parse(byte[] all, int start, int end) {
        byte[] json = Arrays.copyOfRange(all, Math.min(start + PREFIX, end), end);
        try {
            if (json.length > 0 && Arrays.equals(all, start, start + PREFIX, prefix(json), 0, PREFIX)) {
                return Optional.of(Json.read(json, Entry.class));
            }
            LOG.warn("{}: passing over a torn entry at byte {}", file, start);
        } catch (UncheckedIOException e) {
            LOG.warn("{}: passing over the entry at byte {}: {}", file, start, e.getMessage());
        }
        return Optional.empty();
    }

    void append(List<Entry> entries, boolean durable) throws IOException {
        if (out == null) {
            out = new FileOutputStream(file.toFile(), true);
        }
        out.write(encode(entries));
        if (durable) {
            out.getChannel().force(false);
        }
    }

    void replace(List<Entry> entries) throws IOException {
        close();
        AtomicFile.writeDurably(file, encode(entries));
    }

    private static byte[] encode(List<Entry> entries) {
        var bytes = new ByteArrayOutputStream(1024);
        for (Entry entry : entries) {
            byte[] json = Json.bytes(entry);
            bytes.writeBytes(prefix(json));
            bytes.writeBytes(json);
            bytes.write('\n');
        }
        return bytes.toByteArray();
    }

    private static byte[] prefix(byte[] json) {
        var check = new CRC32C();
        check.update(json);
        return (HexFormat.of().toHexDigits((int) check.getValue()) + " ").getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public void close() throws IOException {
        FileOutputStream open = out;
        out = null;
        if (open != null) {
            open.close();
        }
    }
}
