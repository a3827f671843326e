package dev.ttfleet.coordinator.store;

import java.time.Instant;
import java.util.Optional;

/** What the webhook has yet to be told. */
public final class NoticeTable {
    private final Store store;

    NoticeTable(Store store) {
        this.store = store;
    }

    public record Stored(long number, Instant created, String body) {}

    public void add(Instant created, String body) {
        store.write("INSERT INTO notices (created, body) VALUES (?, ?)", created.toString(), body);
    }

    public Optional<Stored> oldest() {
        return store.read()
                .first(
                        "SELECT number, created, body FROM notices ORDER BY number LIMIT 1",
                        row -> new Stored(row.getLong(1), Instant.parse(row.getString(2)), row.getString(3)));
    }

    public void remove(long number) {
        store.write("DELETE FROM notices WHERE number = ?", number);
    }
}
