package dev.ttfleet.coordinator.link;

import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.coordinator.store.DiskReserve;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Objects;

/** Appends shipped pieces to the logs under one folder, each byte once. One thread calls. */
final class LogStore {
    private final Path folder;
    private final DiskReserve reserve;

    LogStore(Path folder, DiskReserve reserve) {
        this.reserve = reserve;
        this.folder = folder;
    }

    LogBatch.Receipt store(LogBatch batch) throws IOException {
        reserve.requireRoom(folder, 0);
        var stored = new ArrayList<LogBatch.Stored>();
        for (LogBatch.Piece piece : batch.pieces()) {
            stored.add(store(folder.resolve(new LogId(piece.log()).path()), piece));
        }
        return new LogBatch.Receipt(stored);
    }

    private static LogBatch.Stored store(Path file, LogBatch.Piece piece) throws IOException {
        ByteBuffer bytes = piece.bytes().slice();
        try (FileChannel log = open(file)) {
            long size = log.size();
            Long told = piece.base();
            long base = told != null ? told : size == 0 ? 0 : baseOf(file, bytes);
            long start = base + piece.offset();
            if (base < 0 || piece.offset() < 0 || start > size) {
                // The log was evicted, or a power cut took its end.
                return new LogBatch.Stored(null, 0);
            }
            long end = start + bytes.remaining();
            if (end > size) {
                append(log, size, bytes.position((int) (size - start)));
            }
            return new LogBatch.Stored(base, Math.max(end, size) - base);
        }
    }

    private static FileChannel open(Path file) throws IOException {
        try {
            return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (NoSuchFileException e) {
            Files.createDirectories(Objects.requireNonNull(file.getParent()));
            return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        }
    }

    private static void append(FileChannel log, long size, ByteBuffer bytes) throws IOException {
        try {
            log.position(size);
            while (bytes.hasRemaining()) {
                log.write(bytes);
            }
        } catch (IOException e) {
            log.truncate(size);
            throw e;
        }
    }

    /**
     * Where a part begins: at its first line, which its time makes unique, or else after the file's last whole line. A
     * last line that a crash cut short counts if the part begins with it.
     */
    private static long baseOf(Path file, ByteBuffer part) throws IOException {
        try (InputStream log = new BufferedInputStream(Files.newInputStream(file))) {
            long read = 0;
            long lineStart = 0;
            boolean matches = true;
            for (int next = log.read(); next >= 0; next = log.read()) {
                long column = read++ - lineStart;
                matches &= column < part.limit() && part.get((int) column) == (byte) next;
                if (next == '\n') {
                    if (matches) {
                        return lineStart;
                    }
                    lineStart = read;
                    matches = true;
                }
            }
            return matches ? lineStart : read;
        }
    }
}
