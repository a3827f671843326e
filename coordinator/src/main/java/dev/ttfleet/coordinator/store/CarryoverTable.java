package dev.ttfleet.coordinator.store;

import dev.ttfleet.coordinator.job.Carryover;
import dev.ttfleet.coordinator.job.JobId;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The stored {@link Carryover}. */
public final class CarryoverTable implements Carryover {
    private final Store store;

    CarryoverTable(Store store) {
        this.store = store;
    }

    public void put(JobId job, String key, String body) {
        store.write("INSERT OR REPLACE INTO carryover (key, job, body) VALUES (?, ?, ?)", key, job.number(), body);
    }

    @Override
    public Map<String, String> read(Collection<String> keys) {
        var found = new HashMap<String, String>();
        keys.forEach(key -> store.read()
                .first("SELECT body FROM carryover WHERE key = ?", row -> row.getString(1), key)
                .ifPresent(body -> found.put(key, body)));
        return found;
    }
}
