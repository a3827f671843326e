package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.coordinator.job.AttemptId;
import dev.ttfleet.coordinator.job.EndedBuild;
import dev.ttfleet.coordinator.job.Fault;
import dev.ttfleet.coordinator.job.JobId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every attempt that was ever assigned, and how it ended. */
public final class AttemptTable {
    private static final String VIEW =
            "SELECT number, unit, host, boards, assigned, outcome, reason, counted FROM attempts";

    private final Store store;

    AttemptTable(Store store) {
        this.store = store;
    }

    /**
     * An attempt that its host may still answer for.
     *
     * @param assignment as JSON
     * @param writtenOff whether its unit has been freed to run elsewhere
     */
    public record Open(AttemptId id, String host, String assignment, boolean writtenOff) {}

    public void add(AttemptId id, String host, Assignment assignment, Instant now) {

        store.write(
                "INSERT INTO attempts (job, number, unit, host, boards, assigned) VALUES (?, ?, ?, ?, ?, ?)",
                id.job().number(),
                id.number(),
                assignment instanceof Assignment.OfUnit run ? run.unit().key() : null,
                host,
                Json.text(assignment.boards()),
                now);
        store.write(
                "INSERT INTO assignments (job, number, body) VALUES (?, ?, ?)",
                id.job().number(),
                id.number(),
                Json.text(assignment));
    }

    /** Records that no result is expected, although one may come. Nulls take that back. */
    public void writeOff(AttemptId id, @Nullable Outcome outcome, @Nullable String reason) {
        store.write(
                "UPDATE attempts SET outcome = ?, reason = ? WHERE job = ? AND number = ?",
                outcome == null ? null : Json.word(outcome),
                reason,
                id.job().number(),
                id.number());
    }

    /** Records that its host will not answer for it. */
    public void forget(AttemptId id) {
        store.write(
                "DELETE FROM assignments WHERE job = ? AND number = ?", id.job().number(), id.number());
    }

    /** Stores a host's result, unless the attempt is not that host's or has one already. */
    public void finish(AttemptId id, String host, Result result, boolean counted) {
        int stored = store.write(
                "UPDATE attempts SET outcome = ?, reason = ?, result = ?, counted = ?"
                        + " WHERE job = (SELECT number FROM jobs WHERE id = ?) AND number = ? AND host = ? AND result IS NULL AND counted = 0",
                Json.word(result.outcome()),
                result.reason(),
                counted ? null : Json.text(result),
                counted,
                id.job().text(),
                id.number(),
                host);
        if (stored > 0) {
            forget(id);
        }
    }

    /** The number after which a job's attempts go on: its last one's, or a higher one after a restore. */
    public long numberedUpTo(JobId job) {
        return Math.max(
                lastNumber(job),
                store.read()
                        .first("SELECT attempt_floor FROM jobs WHERE number = ?", row -> row.getLong(1), job.number())
                        .orElse(0L));
    }

    public Optional<Instant> firstUnitAssigned(JobId job) {
        return store.read()
                .first(
                        "SELECT assigned FROM attempts WHERE job = ? AND +unit IS NOT NULL ORDER BY number LIMIT 1",
                        row -> Instant.parse(row.getString(1)),
                        job.number());
    }

    public long lastNumber(JobId job) {
        return store.read()
                .first("SELECT max(number) FROM attempts WHERE job = ?", row -> row.getLong(1), job.number())
                .orElse(0L);
    }

    /** In the order in which they were assigned. */
    public List<Open> open() {
        return store.read()
                .query(
                        "SELECT job, id, attempts.number, host, body, attempts.outcome FROM assignments CROSS JOIN attempts USING (job, number)"
                                + " CROSS JOIN jobs ON jobs.number = job ORDER BY attempts.rowid",
                        row -> new Open(
                                new AttemptId(new JobId(row.getLong(1), row.getString(2)), row.getLong(3)),
                                row.getString(4),
                                row.getString(5),
                                row.getString(6) != null));
    }

    public List<Fault> faults(JobId job) {
        return store.read()
                .query(
                        "SELECT unit, host, boards, outcome, coalesce(reason, outcome), number FROM attempts INDEXED BY attempts_faulted"
                                + " WHERE job = ? AND outcome IN ('host-fault', 'board-fault', 'lost') AND unit IS NOT NULL AND NOT EXISTS"
                                + " (SELECT 1 FROM journal WHERE journal.job = attempts.job AND kind = 'result' AND key = unit) ORDER BY number",
                        row -> new Fault(
                                row.getString(1),
                                row.getString(2),
                                boards(row.getString(3)),
                                Store.constant(Outcome.class, row.getString(4)),
                                row.getString(5),
                                new AttemptId(job, row.getLong(6))),
                        job.number());
    }

    /** For each accepted attempt whose result lacks evidence, a sentence that says what is missing. */
    public List<String> lackingEvidence(JobId job) {
        return store.read()
                .query(
                        "SELECT number, host, reason FROM attempts INDEXED BY attempts_lacking"
                                + " WHERE job = ? AND outcome = 'completed' AND reason IS NOT NULL AND counted ORDER BY number",
                        row -> "Attempt " + row.getLong(1) + " on " + row.getString(2) + ": " + row.getString(3),
                        job.number());
    }

    /** Records that a build's end counts for or against its host. */
    public void judge(AttemptId id, String treeKey) {
        store.write(
                "UPDATE attempts SET judged_tree = ? WHERE job = ? AND number = ?",
                treeKey,
                id.job().number(),
                id.number());
    }

    /** In the order in which they were assigned. */
    public List<EndedBuild> judgedBuilds(JobId job, Instant now) {
        return store.read()
                .query(
                        "SELECT number, judged_tree, host, result, outcome, coalesce(reason, outcome) FROM attempts INDEXED BY attempts_by_unit"
                                + " WHERE job = ? AND unit IS NULL AND judged_tree IS NOT NULL AND outcome IS NOT NULL ORDER BY number",
                        row -> new EndedBuild(
                                new AttemptId(job, row.getLong(1)),
                                row.getString(2),
                                row.getString(3),
                                row.getString(4) == null
                                        ? Result.without(
                                                Store.constant(Outcome.class, row.getString(5)), row.getString(6), now)
                                        : Json.read(row.getString(4), Result.class)),
                        job.number());
    }

    public List<AttemptView> page(JobId job, long after, int limit) {
        return store.read()
                .query(
                        VIEW + " WHERE job = ? AND number > ? ORDER BY number LIMIT ?",
                        row -> view(job, row),
                        job.number(),
                        after,
                        limit);
    }

    /** The attempts whose keys start with a text, in no order. {@code math:3} does not match {@code math:30}. */
    public List<AttemptView> ofUnit(JobId job, String start, int limit) {
        return store.read()
                .query(
                        VIEW
                                + " INDEXED BY attempts_by_unit WHERE job = ?1 AND unit >= ?2 AND unit < ?2 || char(1114111)"
                                + " AND substr(unit, length(?2), 2) NOT GLOB '[0-9][0-9]' LIMIT ?3",
                        row -> view(job, row),
                        job.number(),
                        start,
                        limit);
    }

    /** The latest first. */
    public List<AttemptView> failedBuilds(JobId job, int limit) {
        return store.read()
                .query(
                        VIEW
                                + " INDEXED BY attempts_by_unit WHERE job = ? AND unit IS NULL AND outcome NOT IN (?, ?, ?) ORDER BY number DESC LIMIT ?",
                        row -> view(job, row),
                        job.number(),
                        Json.word(Outcome.COMPLETED),
                        Json.word(Outcome.RETURNED),
                        Json.word(Outcome.LOST),
                        limit);
    }

    private static AttemptView view(JobId job, ResultSet row) throws SQLException {
        String outcome = row.getString(6);
        return new AttemptView(
                new AttemptId(job, row.getLong(1)).toString(),
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                boards(row.getString(4)),
                Instant.parse(row.getString(5)),
                outcome == null ? null : Store.constant(Outcome.class, outcome),
                row.getString(7),
                row.getBoolean(8));
    }

    private static List<String> boards(String json) {
        return List.of(Json.read(json, String[].class));
    }
}
