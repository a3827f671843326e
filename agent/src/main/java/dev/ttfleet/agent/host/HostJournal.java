package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.BoardRecords;
import dev.ttfleet.common.link.SyncRequest.Finished;
import dev.ttfleet.common.link.SyncRequest.Holding;
import dev.ttfleet.common.work.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent must remember across its death: the attempts it holds, the results that the coordinator has not
 * acknowledged (the outbox), and its boards' records. Changes are written in batches, one batch at a time, so that
 * hundreds of results a second share a few syncs and no board waits for one.
 */
final class HostJournal implements BoardRecords {
    private static final int SLACK = 8192;
    private static final Duration RETRY = Duration.ofSeconds(1);

    private record Kept(Finished finished, long mark) {}

    private final Disk disk;
    private final Map<String, Holding> holds = new LinkedHashMap<>();
    private final Map<String, Kept> outbox = new LinkedHashMap<>();
    private final Map<String, BoardRecord> boards = new TreeMap<>();

    private List<Entry> queued = new ArrayList<>();
    private boolean durable;
    private boolean writing;
    private long noted;
    private long beingWritten;
    private long written;
    private long lastResult;
    private int appended;
    /** The file may end in a torn entry, at start and after a failure, and nothing may follow one. */
    private boolean rewrite = true;

    private @Nullable String trouble;
    private Instant retryAt = Instant.EPOCH;

    HostJournal(Disk disk, List<Entry> remembered) {
        this.disk = disk;
        remembered.forEach(this::apply);
    }

    private void apply(Entry entry) {
        noted++;
        if (entry.holds() != null) {
            holds.put(entry.holds().attempt(), entry.holds());
        } else if (entry.finished() != null) {
            holds.remove(entry.finished().attempt());
            outbox.put(entry.finished().attempt(), new Kept(entry.finished(), noted));
        } else if (entry.forgotten() != null) {
            outbox.remove(entry.forgotten());
        } else if (entry.board() != null) {
            boards.put(entry.board().card().id(), entry.board());
        }
    }

    private long add(Entry entry, boolean mustLast) {
        apply(entry);
        if (!rewrite) {
            queued.add(entry);
            durable |= mustLast;
        }
        return noted;
    }

    void hold(String attempt, boolean running) {
        // A unit that takes the host down must be found running after the boot, or it would be tried for ever.
        add(new Entry(new Holding(attempt, running), null, null, null), running);
    }

    void finish(String attempt, Result result) {
        lastResult = add(new Entry(null, new Finished(attempt, result), null, null), true);
    }

    void forget(String attempt) {
        if (outbox.containsKey(attempt)) {
            add(new Entry(null, null, attempt, null), false);
        }
    }

    @Override
    public long note(BoardRecord record) {
        return add(new Entry(null, null, null, record), true);
    }

    /** Starts the next write, if there is something to write and none is under way. */
    void flush(Instant now) {
        if (writing || (queued.isEmpty() && !rewrite) || now.isBefore(retryAt)) {
            return;
        }
        writing = true;
        beingWritten = noted;
        appended += queued.size();
        if (rewrite || appended > SLACK + 2 * outbox.size()) {
            rewrite = false;
            appended = 0;
            disk.replace(snapshot());
        } else {
            disk.append(queued, durable);
        }
        queued = new ArrayList<>();
        durable = false;
    }

    private List<Entry> snapshot() {
        var entries = new ArrayList<Entry>();
        boards.values().forEach(board -> entries.add(new Entry(null, null, null, board)));
        holds.values().forEach(holding -> entries.add(new Entry(holding, null, null, null)));
        outbox.values().forEach(kept -> entries.add(new Entry(null, kept.finished(), null, null)));
        return entries;
    }

    void succeeded() {
        writing = false;
        written = beingWritten;
        trouble = null;
    }

    void failed(String why, Instant now) {
        writing = false;
        rewrite = true;
        queued.clear();
        trouble = why;
        retryAt = now.plus(RETRY);
    }

    /** The mark of the last change. */
    long mark() {
        return noted;
    }

    @Override
    public boolean stored(long mark) {
        return mark <= written;
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** Whether all is written that can be. */
    boolean settled() {
        return written == noted || trouble != null;
    }

    /**
     * The results to offer, oldest first. They are those on disk; but while the disk refuses them, the coordinator's is
     * the only one that they can reach.
     */
    List<Finished> offerable() {
        return outbox.values().stream()
                .takeWhile(this::offerable)
                .map(Kept::finished)
                .toList();
    }

    private boolean offerable(Kept kept) {
        return trouble != null || stored(kept.mark());
    }

    /** The attempts whose results are still on their way to the disk. */
    List<String> landing() {
        return outbox.values().stream()
                .dropWhile(this::offerable)
                .map(kept -> kept.finished().attempt())
                .toList();
    }

    /** Whether the write under way holds a result. */
    boolean writingResults() {
        return lastResult > written
                && outbox.values().stream().anyMatch(kept -> kept.mark() > written && kept.mark() <= beingWritten);
    }

    boolean knows(String attempt) {
        return holds.containsKey(attempt) || outbox.containsKey(attempt);
    }

    boolean outboxEmpty() {
        return outbox.isEmpty();
    }

    List<Holding> holdings() {
        return List.copyOf(holds.values());
    }

    List<BoardRecord> boards() {
        return List.copyOf(boards.values());
    }
}
