package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** All that one job's planner has been told, in order, from which a new planner can be brought to the same state. */
public final class Journal {
    private static final String RESULT = "result";
    private static final String ANSWER = "answer";

    private final Store store;
    private final JobId job;
    private final Set<String> hosts = new TreeSet<>();
    private long entries;

    Journal(Store store, JobId job) {
        this.store = store;
        this.job = job;
    }

    /** Fills an empty journal with what another job's had when it was replayed, and returns it. */
    public Journal copyOf(Journal parent) {
        entries = store.write(
                "INSERT INTO journal (job, kind, key, body) SELECT ?, kind, key, body FROM journal WHERE job = ? ORDER BY sequence LIMIT ?",
                job.number(),
                parent.job.number(),
                parent.entries);
        return this;
    }

    public JobId job() {
        return job;
    }

    /** Feeds a new planner, and returns this journal. */
    public Journal replay(Planner planner) {
        store.read()
                .scan(
                        "SELECT kind, key, body FROM journal WHERE job = ? ORDER BY sequence",
                        row -> {
                            entries++;
                            if (row.getString(1).equals(ANSWER)) {
                                planner.learn(row.getString(2), row.getString(3));
                                return;
                            }
                            Observation observation = Json.read(row.getBytes(3), Observation.class);
                            planner.observe(observation);
                            if (observation.board() != null) {
                                hosts.add(observation.board().host());
                            }
                        },
                        job.number());
        return this;
    }

    /** The answers of those lookups whose keys start with a text, by their keys and in order. */
    public Map<String, String> answers(String start) {
        var answers = new LinkedHashMap<String, String>();
        store.read()
                .scan(
                        "SELECT key, body FROM journal WHERE job = ?1 AND kind = ?2 AND key >= ?3 AND key < ?3 || char(1114111) ORDER BY +sequence",
                        row -> answers.put(row.getString(1), row.getString(2)),
                        job.number(),
                        ANSWER,
                        start);
        return answers;
    }

    /** How many it had when it was replayed. */
    public long entries() {
        return entries;
    }

    /** The hosts that had a result when it was replayed. */
    public Set<String> hostsWithResults() {
        return hosts;
    }

    /** Returns false, and stores nothing, if the unit has its result already. */
    public boolean addResult(Observation observation) {
        return add(RESULT, observation.key(), Json.text(observation));
    }

    /** Returns false, and stores nothing, if the lookup has its answer already. */
    public boolean addAnswer(String key, String answer) {
        return add(ANSWER, key, answer);
    }

    public boolean hasResult(String key) {
        return store.read()
                .first(
                        "SELECT 1 FROM journal WHERE job = ? AND kind = ? AND key = ?",
                        row -> true,
                        job.number(),
                        RESULT,
                        key)
                .isPresent();
    }

    private boolean add(String kind, String key, String body) {
        return store.write(
                        "INSERT OR IGNORE INTO journal (job, kind, key, body) VALUES (?, ?, ?, ?)",
                        job.number(),
                        kind,
                        key,
                        body)
                > 0;
    }
}
