package dev.ttfleet.agent.log;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.LogId;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The agent's copy of one log. Lines go straight to its file until the head is full; later ones go to a {@link Tail},
 * which is saved beside the file now and then, and appended at the end.
 *
 * <p>It uses {@link RandomAccessFile} because an interrupt of one writer would close a channel for all.
 */
final class LogCopy {
    static final String TAIL_SUFFIX = ".tail";

    private static final Logger LOG = LoggerFactory.getLogger(LogCopy.class);

    private final LogId id;
    private final Path file;
    private final Spool.Limits limits;
    private final LogLines lines;

    private @Nullable RandomAccessFile handle;
    private int writers;
    private long length;
    private long lost;
    private @Nullable Tail tail;
    private long tailSaved;
    private LogBatch.Stored stored = new LogBatch.Stored(null, 0);

    LogCopy(LogId id, Path file, Spool.Limits limits, LogLines lines) {
        this.id = id;
        this.file = file;
        this.limits = limits;
        this.lines = lines;
    }

    /** Takes over what an earlier agent left: its saved tail is appended, and a line that was cut short is ended. */
    synchronized void recover() throws IOException {
        try {
            RandomAccessFile log = handle();
            length = log.length();
            if (Files.exists(tailFile())) {
                byte[] saved = Files.readAllBytes(tailFile());
                if (saved.length >= Long.BYTES) {
                    // What is there past the head is a beginning of this same tail, and may have been shipped.
                    long done = length - ByteBuffer.wrap(saved).getLong();
                    if (done >= 0 && done < saved.length - Long.BYTES) {
                        write(Arrays.copyOfRange(saved, Long.BYTES + (int) done, saved.length));
                    }
                }
                Files.delete(tailFile());
            }
            log.seek(Math.max(0, length - 1));
            if (length > 0 && log.read() != '\n') {
                write(new byte[] {'\n'});
            }
        } finally {
            release();
        }
    }

    synchronized void addWriter() {
        writers++;
    }

    synchronized void add(byte[] line) {
        if (tail == null && length + line.length > limits.head()) {
            writeOrCount(lines.of("[ttfleet] this log is long: the rest, or its last " + limits.tail() / 1024
                    + " KiB, follows when it ends"));
            tail = new Tail(limits.tail());
        }
        if (tail == null) {
            writeOrCount(line);
        } else {
            tail.add(line);
        }
    }

    synchronized void removeWriter() {
        if (--writers > 0) {
            return;
        }
        if (tail != null) {
            saveTail();
            writeOrCount(tail.content());
            tail = null;
            tailSaved = 0;
            delete(tailFile());
        } else if (lost > 0) {
            writeOrCount(new byte[0]);
        }
        if (length == 0) {
            release();
        }
    }

    synchronized void saveTail() {
        if (tail == null || tail.seen() == tailSaved) {
            return;
        }
        byte[] content = tail.content();
        try {
            AtomicFile.write(
                    tailFile(),
                    ByteBuffer.allocate(Long.BYTES + content.length)
                            .putLong(length)
                            .put(content)
                            .array());
            tailSaved = tail.seen();
        } catch (IOException e) {
            LOG.debug("Cannot save the tail of {}", file, e);
        }
    }

    synchronized boolean unshipped() {
        return unshippedBytes() > 0;
    }

    synchronized long unshippedBytes() {
        return Math.max(0, length - stored.length());
    }

    /** The next bytes that the coordinator lacks. A file that cannot be read is given up. */
    synchronized Optional<LogBatch.Piece> next(int most) {
        if (!unshipped()) {
            return Optional.empty();
        }
        byte[] bytes = new byte[(int) Math.min(most, unshippedBytes())];
        try {
            RandomAccessFile log = handle();
            log.seek(stored.length());
            log.readFully(bytes);
            return Optional.of(new LogBatch.Piece(id.path(), stored.base(), stored.length(), ByteBuffer.wrap(bytes)));
        } catch (IOException e) {
            LOG.warn("Cannot read {}, so the coordinator will lack some of it: {}", file, e.toString());
            release();
            delete(file);
            length = 0;
            stored = new LogBatch.Stored(null, 0);
            return Optional.empty();
        }
    }

    synchronized void stored(LogBatch.Stored now) {
        stored = now;
    }

    /** Deletes the file if nobody writes it and the coordinator has it all, and says whether it did. */
    synchronized boolean retire() {
        if (writers > 0 || unshipped()) {
            return false;
        }
        release();
        delete(file);
        return true;
    }

    private void writeOrCount(byte[] bytes) {
        try {
            if (lost > 0) {
                write(lines.of("[ttfleet] " + lost + " bytes were lost here, because the agent could not write them"));
                lost = 0;
            }
            write(bytes);
        } catch (IOException e) {
            if (lost == 0) {
                LOG.warn("Cannot write {}: {}", file, e.toString());
            }
            lost += bytes.length;
        }
    }

    private void write(byte[] bytes) throws IOException {
        RandomAccessFile log = handle();
        log.seek(length);
        try {
            log.write(bytes);
        } catch (IOException e) {
            log.setLength(length);
            throw e;
        }
        length += bytes.length;
    }

    private RandomAccessFile handle() throws IOException {
        if (handle == null) {
            handle = new RandomAccessFile(file.toFile(), "rw");
        }
        return handle;
    }

    private void release() {
        try {
            if (handle != null) {
                handle.close();
            }
        } catch (IOException e) {
            LOG.debug("Cannot close {}", file, e);
        }
        handle = null;
    }

    private Path tailFile() {
        return file.resolveSibling(file.getFileName() + TAIL_SUFFIX);
    }

    private static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.warn("Cannot delete {}: {}", file, e.toString());
        }
    }
}
