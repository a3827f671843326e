package dev.ttfleet.coordinator.store;

import java.util.List;
import java.util.Optional;

/** Copies one job's journal into another's empty one, in short steps. It must be dropped if a step's transaction is undone. */
public final class JournalCopy {
    private static final int ROWS_PER_STEP = 1000;

    private final JobId from;
    private final JobId to;
    private long lastPack = -1;
    private long lastRow;
    private boolean packsCopied;

    public JournalCopy(JobId from, JobId to) {
        this.from = from;
        this.to = to;
    }

    /** Returns whether the copy is whole. Packs go first, so that none holds more than the rows if the journal still grows. */
    public boolean step(Store store) {
        if (!packsCopied) {
            packsCopied = !copyPack(store);
        }
        return packsCopied && !copyRows(store);
    }

    private boolean copyPack(Store store) {
        Optional<Long> next = store.read()
                .first(
                        "SELECT start FROM journal_packs WHERE job = ? AND start > ? ORDER BY start LIMIT 1",
                        row -> row.getLong(1),
                        from.number(),
                        lastPack);
        next.ifPresent(start -> {
            store.write(
                    "INSERT INTO journal_packs (job, start, body) SELECT ?, start, body FROM journal_packs WHERE job = ? AND start = ?",
                    to.number(),
                    from.number(),
                    start);
            lastPack = start;
        });
        return next.isPresent();
    }

    private boolean copyRows(Store store) {
        List<Long> rows = store.read()
                .query(
                        "SELECT sequence FROM journal WHERE job = ? AND sequence > ? ORDER BY sequence LIMIT ?",
                        row -> row.getLong(1),
                        from.number(),
                        lastRow,
                        ROWS_PER_STEP);
        long last = rows.isEmpty() ? lastRow : rows.get(rows.size() - 1);
        store.write(
                "INSERT INTO journal (job, kind, key, body) SELECT ?, kind, key, body FROM journal"
                        + " WHERE job = ? AND sequence > ? AND sequence <= ? ORDER BY sequence",
                to.number(),
                from.number(),
                lastRow,
                last);
        lastRow = last;
        return rows.size() == ROWS_PER_STEP;
    }
}
