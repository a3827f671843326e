package dev.ttfleet.agent.log;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.LogId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs on the agent's disk, from their first line until the coordinator has stored their last. Any thread may write;
 * one at a time may ship.
 */
public final class Spool implements Logs {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);
    /** Stands for the slashes of a log's path, so that the spool is one folder and no empty ones pile up. */
    private static final char SEPARATOR = '+';
    /** More than the longest line, since a part's first piece must hold its first line. */
    private static final int PIECE_BYTES = 256 * 1024;

    private static final int BATCH_BYTES = 512 * 1024;
    private static final int BATCH_PIECES = 200;

    private final Path folder;
    private final Limits limits;
    private final Secrets secrets = new Secrets();
    private final LogLines lines;
    private final Map<LogId, LogCopy> parts = new LinkedHashMap<>();

    private Spool(Path folder, Limits limits, InstantSource clock) {
        this.folder = folder;
        this.limits = limits;
        this.lines = new LogLines(clock, secrets);
    }

    /**
     * Opens a folder of the spool's own, and takes over the logs that an earlier agent left there.
     *
     * @param secrets values that no log may hold; the link adds the agent's token
     */
    public static Spool open(Path folder, Collection<String> secrets) throws IOException {
        Spool spool = open(folder, Limits.DEFAULT, InstantSource.system());
        secrets.forEach(spool::hide);
        return spool;
    }

    static Spool open(Path folder, Limits limits, InstantSource clock) throws IOException {
        Files.createDirectories(folder);
        var spool = new Spool(folder, limits, clock);
        for (Path file : Folders.children(folder)) {
            String name = file.getFileName().toString();
            try {
                if (name.endsWith(".log")) {
                    spool.partOf(new LogId(name.replace(SEPARATOR, '/'))).recover();
                } else if (name.endsWith(".tmp")) {
                    Files.delete(file);
                }
            } catch (IOException | IllegalArgumentException e) {
                LOG.warn("Cannot take over {}: {}", file, e.toString());
            }
        }
        return spool;
    }

    /** Keeps a value out of every line from now on. */
    public void hide(String secret) {
        secrets.add(secret);
    }

    @Override
    public Secrets secrets() {
        return secrets;
    }

    /** Opening a log again adds to it. */
    @Override
    public synchronized Log open(LogId id) {
        LogCopy part = partOf(id);
        part.addWriter();
        var closed = new AtomicBoolean();
        return new Log() {
            @Override
            public void line(String text) {
                byte[] line = lines.of(text);
                synchronized (part) {
                    if (!closed.get()) {
                        part.add(line);
                    }
                }
            }

            @Override
            public void close() {
                if (!closed.getAndSet(true)) {
                    part.removeWriter();
                }
            }
        };
    }

    /** Whether the coordinator lacks some of a log, as far as it is written. */
    public boolean unshipped(LogId id) {
        return find(id).filter(LogCopy::unshipped).isPresent();
    }

    /** Whether the coordinator has all that is written. */
    public boolean shipped() {
        return all().stream().noneMatch(LogCopy::unshipped);
    }

    /** Whether a full piece, or a batch's worth of logs, is waiting. */
    public boolean backedUp() {
        LongSummaryStatistics waiting = all().stream()
                .mapToLong(LogCopy::unshippedBytes)
                .filter(bytes -> bytes > 0)
                .summaryStatistics();
        return waiting.getSum() >= PIECE_BYTES || waiting.getCount() >= BATCH_PIECES;
    }

    /** The next bytes to ship: of the logs named, or of any if none is. It has no pieces when there are none. */
    public LogBatch batch(Collection<LogId> wanted) {
        List<LogCopy> candidates = wanted.isEmpty()
                ? all()
                : wanted.stream().distinct().flatMap(id -> find(id).stream()).toList();
        var pieces = new ArrayList<LogBatch.Piece>();
        int bytes = 0;
        for (LogCopy part : candidates) {
            if (bytes >= BATCH_BYTES || pieces.size() >= BATCH_PIECES) {
                break;
            }
            Optional<LogBatch.Piece> piece = part.next(PIECE_BYTES);
            if (piece.isPresent()) {
                pieces.add(piece.get());
                bytes += piece.get().bytes().remaining();
            }
        }
        return new LogBatch(pieces);
    }

    /** Takes the coordinator's receipt for the last batch. */
    public synchronized void stored(LogBatch batch, LogBatch.Receipt receipt) {
        for (int i = 0; i < batch.pieces().size(); i++) {
            var id = new LogId(batch.pieces().get(i).log());
            LogCopy part = parts.remove(id);
            if (part != null) {
                part.stored(receipt.stored().get(i));
                // It goes to the back, so that a flood in one log does not starve the others.
                if (!part.retire()) {
                    parts.put(id, part);
                }
            }
        }
    }

    /** Saves the tails of long logs, and deletes the logs that were closed after their last byte was stored. */
    public void tidy() {
        all().forEach(LogCopy::saveTail);
        synchronized (this) {
            parts.values().removeIf(LogCopy::retire);
        }
    }

    private synchronized LogCopy partOf(LogId id) {
        return parts.computeIfAbsent(
                id, it -> new LogCopy(it, folder.resolve(it.path().replace('/', SEPARATOR)), limits, lines));
    }

    private synchronized Optional<LogCopy> find(LogId id) {
        return Optional.ofNullable(parts.get(id));
    }

    private synchronized List<LogCopy> all() {
        return List.copyOf(parts.values());
    }

    /** The bytes kept of a log's beginning and of its end. */
    record Limits(long head, int tail) {
        static final Limits DEFAULT = new Limits(16 << 20, 2 << 20);
    }
}
