package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.common.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The patches that mend builds. They belong to no job, so they outlive all. */
public final class PatchTable {
    private static final Pattern FILE =
            Pattern.compile("^(?:---|\\+\\+\\+) \"?[ab]/([^\\t\\r\\n\"]+)", Pattern.MULTILINE);
    private static final String COLUMNS = "id, origin, author, created, signature, commit_id, errors, files";

    private final Store store;

    PatchTable(Store store) {
        this.store = store;
    }

    /** The files that a diff changes. */
    public static List<String> filesOf(String diff) {
        return FILE.matcher(diff)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    /** Returns its id. */
    public long add(
            PatchView.Origin origin,
            String by,
            Instant now,
            @Nullable String signature,
            @Nullable String commit,
            List<String> errors,
            String diff) {
        store.write(
                "INSERT INTO patches (origin, author, created, signature, commit_id, errors, files, diff) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                Json.word(origin),
                by,
                now,
                signature,
                commit,
                String.join("\n", errors),
                String.join("\n", filesOf(diff)),
                diff);
        return store.read()
                .first("SELECT last_insert_rowid()", row -> row.getLong(1))
                .orElseThrow();
    }

    /** The id of the newest patch for an error; 0 if there is none. */
    public long newest(String signature) {
        return store.read()
                .first("SELECT coalesce(max(id), 0) FROM patches WHERE signature = ?", row -> row.getLong(1), signature)
                .orElseThrow();
    }

    List<PatchView> list() {
        return store.read().query("SELECT " + COLUMNS + ", NULL FROM patches ORDER BY id DESC", PatchTable::view);
    }

    Optional<PatchView> find(long id) {
        return store.read().first("SELECT " + COLUMNS + ", diff FROM patches WHERE id = ?", PatchTable::view, id);
    }

    void drop(long id) {
        store.write("DELETE FROM patches WHERE id = ?", id);
    }

    private static PatchView view(ResultSet row) throws SQLException {
        return new PatchView(
                row.getLong(1),
                Store.constant(PatchView.Origin.class, row.getString(2)),
                row.getString(3),
                Instant.parse(row.getString(4)),
                row.getString(5),
                row.getString(6),
                row.getString(7).lines().toList(),
                row.getString(8).lines().toList(),
                row.getString(9));
    }
}
