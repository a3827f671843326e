package dev.ttfleet.coordinator.store;

import java.util.List;

/** Copies one job's journal into another's empty one, in short steps. It must be dropped if a step's transaction is undone. */
public final class JournalCopy {
    private static final int ROWS_PER_STEP = 1000;

    private final JobId from;
    private final JobId to;

    private long lastRow;

    public JournalCopy(JobId from, JobId to) {
        this.from = from;
        this.to = to;
    }

    /** Returns whether the copy is whole. */
    public boolean step(Store store) {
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
        return rows.size() < ROWS_PER_STEP;
    }
}
