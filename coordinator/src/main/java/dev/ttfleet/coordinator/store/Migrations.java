package dev.ttfleet.coordinator.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;

/** Brings a database up to date from the numbered scripts beside this class. SQLite's user_version counts them. */
final class Migrations {
    private Migrations() {}

    static void apply(Database database) {
        int version = version(database);
        if (version > 0 && script(version).isEmpty()) {
            throw new StoreException("the database " + database.name() + " has format " + version
                    + ", which a newer ttfleet wrote; run that release or a later one");
        }
        if (script(version + 1).isEmpty()) {
            return;
        }
        database.transaction(() -> {
            for (int next = version(database) + 1; script(next).isPresent(); next++) {
                database.script(script(next).orElseThrow() + "PRAGMA user_version = " + next + ";");
            }
        });
    }

    private static int version(Database database) {
        return database.first("PRAGMA user_version", row -> row.getInt(1)).orElseThrow();
    }

    private static Optional<String> script(int number) {
        try (InputStream in = Migrations.class.getResourceAsStream(String.format(Locale.ROOT, "%03d.sql", number))) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new StoreException("cannot read migration " + number, e);
        }
    }
}
