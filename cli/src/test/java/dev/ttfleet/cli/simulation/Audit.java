package dev.ttfleet.cli.simulation;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.store.Database;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the coordinator's database and compares it with what has been promised to users and agents. */
final class Audit {
    private static final Map<Outcome, String> WORDS =
            Stream.of(Outcome.values()).collect(Collectors.toMap(it -> it, Json::word));

    private record Row(String job, String unit, String outcome, boolean counted, boolean answered) {}

    private final Database database;
    private final Map<String, Outcome> acknowledged = new HashMap<>();
    private final Map<String, Outcome> offered = new HashMap<>();
    private final Map<String, String> endedJobs = new HashMap<>();
    private final Map<String, BatchKind.Plan> plans = new LinkedHashMap<>();
    private Map<String, Row> attempts = Map.of();
    private long changes = -1;

    Audit(Database database) {
        this.database = database;
    }

    void submitted(String job, BatchKind.Plan plan) {
        plans.put(job, plan);
    }

    List<String> jobs() {
        return List.copyOf(plans.keySet());
    }

    boolean ended(String job) {
        return endedJobs.containsKey(job);
    }

    /** An agent has offered a result that is on its disk. */
    void offered(SyncRequest.Finished finished) {
        Outcome before = offered.put(finished.attempt(), finished.result().outcome());
        Invariant.NO_OFFERED_RESULT_IS_LOST.check(
                before == null || before == finished.result().outcome(), () -> finished + " was " + before);
    }

    /** The first acknowledgement is the promise: an agent whose disk was full may offer another result after a crash. */
    void acknowledged(SyncRequest request, SyncReply reply) {
        request.results().stream()
                .filter(finished -> reply.forget().contains(finished.attempt()))
                .forEach(finished -> acknowledged.putIfAbsent(
                        finished.attempt(), finished.result().outcome()));
    }

    /** Call when no transaction is open, so that it sees just what a restart would. */
    void check(boolean rolledBack) {
        long now =
                database.first("SELECT total_changes()", row -> row.getLong(1)).orElseThrow();
        if (now != changes || rolledBack) {
            changes = now;
            readAttempts();
            checkEndedJobs();
        }
        acknowledged.forEach((attempt, outcome) -> Invariant.NO_ACKNOWLEDGED_RESULT_IS_MISSING.check(
                attempts.containsKey(attempt) && attempts.get(attempt).answered() && stored(attempt, outcome),
                () -> attempt + " was " + outcome + ", but is stored as " + attempts.get(attempt)));
    }

    private boolean stored(String attempt, Outcome outcome) {
        return attempts.get(attempt).outcome().equals(WORDS.get(outcome));
    }

    private void readAttempts() {
        var rows = new HashMap<String, Row>();
        var counted = new HashSet<String>();
        // One text for all rows: the driver's cost is by the call, and this runs after every commit.
        String all = database.first("""
                SELECT coalesce(group_concat(id || '|' || a.number || '|' || coalesce(unit, '') || '|' || coalesce(a.outcome, '')
                    || '|' || counted || '|' || (result IS NOT NULL OR EXISTS
                        (SELECT 1 FROM journal j WHERE counted AND j.job = a.job AND j.kind = 'result' AND j.key = unit))
                    , ';'), '')
                FROM attempts a JOIN jobs ON jobs.number = a.job""", row -> row.getString(1)).orElseThrow();
        for (String line : all.isEmpty() ? new String[0] : all.split(";", -1)) {
            String[] cells = line.split("\\|", -1);
            var row = new Row(cells[0], cells[2], cells[3], cells[4].equals("1"), cells[5].equals("1"));
            rows.put(cells[0] + "." + cells[1], row);
            Invariant.NO_UNIT_HAS_TWO_COUNTED_RESULTS.check(
                    !row.counted() || counted.add(row.job() + " " + row.unit()), () -> row);
        }
        attempts = rows;
    }

    private void checkEndedJobs() {
        var ended = new HashMap<String, String>();
        database.scan("""
                SELECT id, json_array(state, message, outcome, exit_code, ended, progress,
                    (SELECT count(*) FROM journal WHERE job = number), (SELECT count(*) FROM attempts WHERE job = jobs.number))
                FROM jobs WHERE state IN ('finished', 'failed', 'cancelled')""", row -> ended.put(row.getString(1), row.getString(2)));
        endedJobs.forEach((job, was) -> Invariant.NO_ENDED_JOB_CHANGES.check(
                was.equals(ended.get(job)), () -> was + " became " + ended.get(job)));
        endedJobs.putAll(ended);
    }

    /** The attempts that the coordinator still waits for. */
    List<String> unanswered() {
        return attempts.entrySet().stream()
                .filter(it -> it.getValue().outcome().isEmpty())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** Once every job has ended and every outbox is empty. Returns the results that counted, by outcome. */
    List<Outcome> checkAtRest() {
        offered.forEach((attempt, outcome) -> Invariant.NO_OFFERED_RESULT_IS_LOST.check(
                acknowledged.containsKey(attempt),
                () -> attempt + " was " + outcome + ", but is stored as " + attempts.get(attempt)));
        var outcomes = new ArrayList<Outcome>();
        plans.forEach((job, plan) -> {
            var results = new HashMap<String, Outcome>();
            database.scan(
                    "SELECT key, body FROM journal JOIN jobs ON number = job WHERE id = ? AND journal.kind = 'result'",
                    row -> results.put(
                            row.getString(1),
                            Json.read(row.getString(2), Observation.class)
                                    .result()
                                    .outcome()),
                    job);
            outcomes.addAll(results.values());
            String state = endedJobs.get(job);
            Invariant.A_FINISHED_JOB_HAS_EVERY_RESULT.check(
                    state.startsWith("[\"cancelled\"")
                            || (state.startsWith("[\"finished\"")
                                    && plan.items().stream()
                                            .allMatch(item -> results.containsKey(item.key())
                                                    || results.containsKey(item.moot()))),
                    () -> job + " ended as " + state + " with " + results);
        });
        return outcomes;
    }
}
