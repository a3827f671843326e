package dev.ttfleet.coordinator.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One connection to a migrated database, for one thread at a time. Calls throw {@link StoreException}. */
public final class Database implements AutoCloseable {
    private final String name;
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private boolean inTransaction;

    private Database(String name, Connection connection) {
        this.name = name;
        this.connection = connection;
    }

    /** Reads the row that a result set is at. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Takes the row that a result set is at. */
    public interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    /** Makes the file if need be. Several connections may share it. */
    public static Database open(Path file) {
        return connect(file.toString(), file.toAbsolutePath().toUri().toString());
    }

    /** {@code address} is one of SQLite's, and {@code name} is for messages. */
    public static Database connect(String name, String address) {
        SqliteLibrary.load();
        Database database;
        // The driver would otherwise follow every insert with a query for its row's id.
        var settings = new Properties();
        settings.setProperty("jdbc.get_generated_keys", "false");
        try {
            database = new Database(name, DriverManager.getConnection("jdbc:sqlite:" + address, settings));
        } catch (SQLException e) {
            throw new StoreException("cannot open the database " + name, e);
        }
        try {
            database.script("""
                    PRAGMA busy_timeout = 30000;
                    PRAGMA journal_mode = WAL;
                    PRAGMA synchronous = FULL;
                    PRAGMA foreign_keys = ON;
                    PRAGMA wal_autocheckpoint = 4000;
                    PRAGMA cache_size = -16000;
                    """);
            Migrations.apply(database);
            return database;
        } catch (StoreException e) {
            database.close();
            throw e;
        }
    }

    /** Returns the number of rows changed. */
    public int update(String sql, @Nullable Object... arguments) {
        try {
            return bind(sql, arguments).executeUpdate();
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... arguments) {
        List<T> rows = new ArrayList<>();
        scan(sql, row -> rows.add(reader.read(row)), arguments);
        return rows;
    }

    public <T> Optional<T> first(String sql, RowReader<T> reader, @Nullable Object... arguments) {
        return query(sql, reader, arguments).stream().findFirst();
    }

    /** Visits rows one at a time, for results too long to hold. */
    public void scan(String sql, RowVisitor visitor, @Nullable Object... arguments) {
        try (ResultSet rows = bind(sql, arguments).executeQuery()) {
            while (rows.next()) {
                visitor.visit(rows);
            }
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /** Commits all of the work, or none. */
    public void transaction(Runnable work) {
        begin();
        try {
            work.run();
            commit();
        } finally {
            rollback();
        }
    }

    /** Starts a transaction, unless one is open. */
    public void begin() {
        if (!inTransaction) {
            update("BEGIN IMMEDIATE");
            inTransaction = true;
        }
    }

    /** Commits the open transaction, if there is one. */
    public void commit() {
        if (inTransaction) {
            update("COMMIT");
            inTransaction = false;
        }
    }

    /** Undoes the open transaction, if there is one. */
    public void rollback() {
        if (inTransaction) {
            inTransaction = false;
            try {
                update("ROLLBACK");
            } catch (StoreException e) {
                // After a full disk or an I/O error SQLite has rolled back already, and says so.
                LoggerFactory.getLogger(Database.class).debug("rollback", e);
            }
        }
    }

    Connection connection() {
        return connection;
    }

    String name() {
        return name;
    }

    void script(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw new StoreException("cannot use the database " + name, e);
        }
    }

    private PreparedStatement bind(String sql, @Nullable Object[] arguments) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < arguments.length; i++) {
            Object argument = arguments[i];
            statement.setObject(i + 1, argument instanceof Instant time ? time.toString() : argument);
        }
        return statement;
    }

    private StoreException failure(String sql, SQLException cause) {
        // The driver finalises a statement that failed, so it must be prepared anew.
        statements.remove(sql);
        return new StoreException("cannot use the database " + name, cause);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new StoreException("cannot close the database " + name, e);
        }
    }
}
