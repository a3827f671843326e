package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that one job's planner has been told, in order, from which a new planner can be brought to the same state.
 *
 * <p>Its rows of JSON are the truth. Each full stretch of them is also stored as a pack, which is many times quicker to
 * read. The stretch that is not full yet is in this object, so it must be dropped if a transaction is undone.
 */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final String RESULT = "result";
    private static final String ANSWER = "answer";

    private final Store store;
    private final JobId job;
    private final Set<String> hosts = new TreeSet<>();
    private PackWriter unpacked = new PackWriter();
    private long packed;

    Journal(Store store, JobId job) {
        this.store = store;
        this.job = job;
    }

    /** Feeds a new planner, and changes nothing on disk. */
    public void replay(Planner planner) {
        readPacks(planner);
        readRows(Long.MAX_VALUE, entry -> entry.tell(planner));
    }

    /** The same with only the first entries. */
    public void replayFirst(int entries, Planner planner) {
        readRows(entries, entry -> entry.tell(planner));
    }

    /** Feeds a new planner nearly all, and changes nothing on disk. {@link #resume} then feeds it the rest. */
    public Journal replayPacks(Planner planner) {
        readPacks(planner);
        return this;
    }

    /** The same journal, read as far, on another connection. */
    public Journal movedTo(Store other) {
        var moved = new Journal(other, job);
        moved.packed = packed;
        moved.hosts.addAll(hosts);
        return moved;
    }

    /** Feeds a new planner, after which entries may be added. */
    public void resume(Planner planner) {
        readPacks(planner);
        store.write("DELETE FROM journal_packs WHERE job = ? AND start >= ?", job.number(), packed);
        readRows(Long.MAX_VALUE, entry -> {
            tell(entry, planner);
            pack(entry);
        });
    }

    public long entries() {
        return packed + unpacked.entries();
    }

    /** The hosts that had a result when it was resumed. */
    public Set<String> hostsWithResults() {
        return hosts;
    }

    /** Returns false, and stores nothing, if the unit has its result already. */
    public boolean addResult(Observation observation) {
        return add(RESULT, observation.key(), Json.text(observation), new JournalEntry.Counted(observation));
    }

    /** Returns false, and stores nothing, if the lookup has its answer already. */
    public boolean addAnswer(String key, String answer) {
        return add(ANSWER, key, answer, new JournalEntry.Answer(key, answer));
    }

    public boolean hasResult(String key) {
        return store.read()
                .first(
                        "SELECT 1 FROM journal WHERE job = ? AND kind = ? AND key = ?",
                        row -> true,
                        job.number(),
                        RESULT,
                        key)
                .isPresent();
    }

    private boolean add(String kind, String key, String body, JournalEntry entry) {
        boolean added = store.write(
                        "INSERT OR IGNORE INTO journal (job, kind, key, body) VALUES (?, ?, ?, ?)",
                        job.number(),
                        kind,
                        key,
                        body)
                > 0;
        if (added) {
            pack(entry);
        }
        return added;
    }

    private void pack(JournalEntry entry) {
        unpacked.add(entry);
        if (unpacked.full()) {
            store.write(
                    "INSERT INTO journal_packs (job, start, body) VALUES (?, ?, ?)",
                    job.number(),
                    packed,
                    unpacked.bytes());
            packed += unpacked.entries();
            unpacked = new PackWriter();
        }
    }

    private void readPacks(Planner planner) {
        for (List<JournalEntry> entries = nextPack(); !entries.isEmpty(); entries = nextPack()) {
            entries.forEach(entry -> tell(entry, planner));
            packed += entries.size();
        }
    }

    private List<JournalEntry> nextPack() {
        Optional<byte[]> pack = store.read()
                .first(
                        "SELECT body FROM journal_packs WHERE job = ? AND start = ?",
                        row -> row.getBytes(1),
                        job.number(),
                        packed);
        try {
            return pack.map(PackReader::read).orElse(List.of());
        } catch (RuntimeException e) {
            LOG.warn("A pack of job {} is damaged; the journal itself is read from there on", job);
            return List.of();
        }
    }

    private void readRows(long limit, Consumer<JournalEntry> reader) {
        store.read()
                .scan(
                        "SELECT kind, key, body FROM journal WHERE job = ?1 AND sequence >="
                                + " (SELECT sequence FROM journal WHERE job = ?1 ORDER BY sequence LIMIT 1 OFFSET ?2) ORDER BY sequence LIMIT ?3",
                        row -> reader.accept(
                                row.getString(1).equals(RESULT)
                                        ? new JournalEntry.Counted(Json.read(row.getBytes(3), Observation.class))
                                        : new JournalEntry.Answer(row.getString(2), row.getString(3))),
                        job.number(),
                        packed,
                        limit);
    }

    private void tell(JournalEntry entry, Planner planner) {
        entry.tell(planner);
        if (entry instanceof JournalEntry.Counted counted
                && counted.observation().board() != null) {
            hosts.add(counted.observation().board().host());
        }
    }
}
