package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.disk.Scratch;
import java.nio.file.Path;
import org.sqlite.SQLiteJDBCLoader;

/** Loads SQLite's native code. The driver unpacks it into a file, which it deletes only at an orderly exit; this deletes it at once. */
final class SqliteLibrary {
    private static final String FOLDER = "org.sqlite.tmpdir";
    private static boolean loaded;

    private SqliteLibrary() {}

    static synchronized void load() {
        if (loaded) {
            return;
        }
        Path parent = Path.of(System.getProperty(FOLDER, System.getProperty("java.io.tmpdir")));
        try (Scratch scratch = Scratch.open(parent, "ttfleet-sqlite-")) {
            System.setProperty(FOLDER, scratch.path().toString());
            loaded = SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new StoreException("cannot load SQLite's library from " + parent, e);
        } finally {
            System.setProperty(FOLDER, parent.toString());
        }
    }
}
