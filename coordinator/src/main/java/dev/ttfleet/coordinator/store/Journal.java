package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;

/** All that each job's planner has been told, in order, from which a new planner can be brought to the same state. */
public final class Journal {
    private static final String RESULT = "result";
    private static final String ANSWER = "answer";

    private final Store store;

    Journal(Store store) {
        this.store = store;
    }

    /** Returns false, and stores nothing, if the unit has its result already. */
    public boolean addResult(JobId job, Observation observation) {
        return add(job, RESULT, observation.key(), Json.text(observation));
    }

    /** Returns false, and stores nothing, if the lookup has its answer already. */
    public boolean addAnswer(JobId job, String key, String answer) {
        return add(job, ANSWER, key, answer);
    }

    public boolean hasResult(JobId job, String key) {
        return store.read()
                .first(
                        "SELECT 1 FROM journal WHERE job = ? AND kind = ? AND key = ?",
                        row -> true,
                        job.number(),
                        RESULT,
                        key)
                .isPresent();
    }

    public void copy(JobId from, JobId to) {
        store.write(
                "INSERT INTO journal (job, kind, key, body) SELECT ?, kind, key, body FROM journal WHERE job = ? ORDER BY sequence",
                to.number(),
                from.number());
    }

    /** Feeds a new planner, and returns the number of entries. */
    public long replay(JobId job, Planner planner) {
        long[] entries = {0};
        store.read()
                .scan(
                        "SELECT kind, key, body FROM journal WHERE job = ? ORDER BY sequence",
                        row -> {
                            if (row.getString(1).equals(RESULT)) {
                                planner.observe(Json.read(row.getBytes(3), Observation.class));
                            } else {
                                planner.learn(row.getString(2), row.getString(3));
                            }
                            entries[0]++;
                        },
                        job.number());
        return entries[0];
    }

    private boolean add(JobId job, String kind, String key, String body) {
        return store.write(
                        "INSERT OR IGNORE INTO journal (job, kind, key, body) VALUES (?, ?, ?, ?)",
                        job.number(),
                        kind,
                        key,
                        body)
                > 0;
    }
}
