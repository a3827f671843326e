package dev.ttfleet.coordinator.store;

import java.sql.SQLException;
import org.sqlite.ProgressHandler;

/** Counts the turns of SQLite's loops on one connection: a measure of work that no machine's speed changes. */
public final class Steps extends ProgressHandler {
    private long count;

    public Steps(Database database) throws SQLException {
        ProgressHandler.setHandler(database.connection(), 1, this);
    }

    public long during(Runnable work) {
        long before = count;
        work.run();
        return count - before;
    }

    @Override
    protected int progress() {
        count++;
        return 0;
    }
}
