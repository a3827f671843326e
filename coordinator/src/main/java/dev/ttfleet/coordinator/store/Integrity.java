package dev.ttfleet.coordinator.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.sqlite.SQLiteErrorCode;

/** SQLite's own check of a database. It reads the whole file. */
public final class Integrity {
    private Integrity() {}

    /** Refuses a damaged database, which would give wrong answers and get worse with each write. */
    public static void require(Path file) {
        fault(file).ifPresent(fault -> {
            throw new StoreException(
                    "the database " + file + " is damaged (" + fault
                            + "). Move its folder aside and restore the last backup"
                            + " with ttfleet restore; with no backup, the command .recover of sqlite3 saves what can still be read");
        });
    }

    static Optional<String> fault(Path file) {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        SqliteLibrary.load();
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + file.toAbsolutePath().toUri());
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("PRAGMA integrity_check(1)")) {
            rows.next();
            return Optional.of(rows.getString(1).replace('\n', ' ')).filter(it -> !it.equals("ok"));
        } catch (SQLException e) {
            if (e.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
                    || e.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
            throw new StoreException("cannot check the database " + file, e);
        }
    }
}
