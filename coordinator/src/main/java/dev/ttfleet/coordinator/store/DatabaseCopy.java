package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Outcome;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import org.sqlite.SQLiteConfig;

/** A database as a backup holds it. Calls throw {@link StoreException}. */
public final class DatabaseCopy {
    private static final int BUSY_MILLIS = 30_000;

    /** Leaves each second of the clock room for this many attempts, and stays exact in JavaScript until the year 2255. */
    private static final long ATTEMPTS_A_SECOND = 1_000_000;

    private DatabaseCopy() {}

    /**
     * Copies a database as of one commit, without holding up its writer. It is not migrated, since the coordinator that
     * has it open may be of an older release.
     */
    public static void take(Path database, Path copy) {
        try (Connection connection = readOnly(database);
                PreparedStatement vacuum = connection.prepareStatement("VACUUM INTO ?")) {
            vacuum.setString(1, copy.toAbsolutePath().toString());
            vacuum.execute();
        } catch (SQLException e) {
            throw new StoreException("cannot copy the database " + database, e);
        }
    }

    private static Connection readOnly(Path file) throws SQLException {
        SqliteLibrary.load();
        var config = new SQLiteConfig();
        config.setReadOnly(true);
        config.setBusyTimeout(BUSY_MILLIS);
        return config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri());
    }

    /**
     * Checks a copy, and makes it fit to meet agents that have been ahead of it.
     *
     * <p>They may hold results and logs under attempt numbers that were given out after the copy was taken, so its open
     * jobs go on from a number that comes from the clock. A fixed step would not do: one copy may be restored twice.
     * Attempts that were under way are written off, lest their ids be started again; a host that still has one reclaims it.
     */
    public static void revive(Path copy, Instant now) {
        Integrity.fault(copy).ifPresent(fault -> {
            throw new StoreException("the database is damaged: " + fault);
        });
        try (Database database = Database.open(copy)) {
            database.transaction(() -> {
                database.update(
                        "UPDATE jobs SET attempt_floor = max(attempt_floor + ?, ?) WHERE ended IS NULL",
                        ATTEMPTS_A_SECOND,
                        now.getEpochSecond() * ATTEMPTS_A_SECOND);
                database.update(
                        "UPDATE attempts SET outcome = ?, reason = ? WHERE (job, number) IN (SELECT job, number FROM assignments) AND outcome IS NULL",
                        Json.word(Outcome.RETURNED),
                        "the coordinator was restored from a backup");
                // Those resets were carried out long ago.
                database.update("DELETE FROM board_orders");
            });
        }
    }
}
