package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.text.Resource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Brings a database up to date from the numbered scripts beside this class. SQLite's user_version is the last one's number. */
final class Migrations {
    private static final int OLDEST = 5;
    private static final int NEWEST = 6;

    private Migrations() {}

    static void apply(Database database) {
        int version = version(database);
        if (version != 0 && (version < OLDEST || version > NEWEST)) {
            throw new StoreException("the database " + database.name() + " has format " + version + ", which "
                    + (version > NEWEST
                            ? "a newer ttfleet wrote; run that release or a later one"
                            : "no release of ttfleet wrote"));
        }
        if (version < NEWEST) {
            database.transaction(() -> {
                for (int next = Math.max(OLDEST, version(database) + 1); next <= NEWEST; next++) {
                    if (next == 6) {
                        writeOutReports(database);
                    }
                    database.script(Resource.text(Migrations.class, "00" + next + ".sql") + "PRAGMA user_version = "
                            + next + ";");
                }
            });
        }
    }

    private static int version(Database database) {
        return database.first("PRAGMA user_version", row -> row.getInt(1)).orElseThrow();
    }

    /** Format 5 has the final reports in gzipped parts, and their files may be stale or missing. */
    private static void writeOutReports(Database database) {
        record Stored(
                long number,
                String job,
                String format,
                @Nullable String file) {}
        for (Stored report : database.query(
                "SELECT DISTINCT job, id, format, json_extract(iif(json_valid(report_files), report_files, '{}'), '$.files.\"' || format || '\"')"
                        + " FROM report_parts JOIN jobs ON jobs.number = job WHERE closed",
                row -> new Stored(row.getLong(1), row.getString(2), row.getString(3), row.getString(4)))) {
            Path file = new DataLayout(Path.of(database.name()).resolveSibling(""))
                    .reportsOf(report.job())
                    .resolve(
                            report.format().equals("overview-rows")
                                    ? DataLayout.OVERVIEW_ROWS
                                    : Objects.requireNonNullElse(report.file(), report.format()));
            try {
                AtomicFile.write(file, out -> {
                    for (byte[] part : database.query(
                            "SELECT content FROM report_parts WHERE job = ? AND format = ? ORDER BY number",
                            row -> row.getBytes(1),
                            report.number(),
                            report.format())) {
                        try (var plain = new GZIPInputStream(new ByteArrayInputStream(part))) {
                            plain.transferTo(out);
                        }
                    }
                });
                AtomicFile.syncWithFolders(file, 3);
            } catch (IOException e) {
                throw new StoreException("cannot write " + file + ", so the database is left as it was", e);
            }
        }
    }
}
