package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.JobOrder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/** Jobs: what was ordered, and their last stored status. */
public final class JobTable {
    private final Store store;

    JobTable(Store store) {
        this.store = store;
    }

    /** A job as it was ordered, and the seed of its planner. */
    public record Ordered(JobOrder order, long seed) {}

    record StoredFiles(Map<String, String> files) {}

    public JobId nextId(Random random) {
        long last = store.read()
                .first("SELECT seq FROM sqlite_sequence WHERE name = 'jobs'", row -> row.getLong(1))
                .orElse(0L);
        return JobId.draw(last + 1, random);
    }

    public void add(JobId id, Ordered ordered, JobStatus status) {
        store.write(
                "INSERT INTO jobs (number, id, kind, name, user, parent, action, submitted, state, message, progress, revision, report_files, priority)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                id.number(),
                id.text(),
                status.kind(),
                status.name(),
                status.user(),
                status.parent(),
                status.action(),
                status.submitted(),
                Json.word(status.state()),
                status.message(),
                Json.text(status.progress()),
                status.revision(),
                Json.text(new StoredFiles(status.reportFiles())),
                status.priority());
        store.write(
                "INSERT INTO orders (job, seed, body) VALUES (?, ?, ?)",
                id.number(),
                ordered.seed(),
                Json.text(ordered.order()));
    }

    public void update(JobStatus status) {
        store.write(
                "UPDATE jobs SET state = ?, message = ?, outcome = ?, exit_code = ?, ended = ?, progress = ?, revision = ? WHERE id = ?",
                Json.word(status.state()),
                status.message(),
                status.outcome(),
                status.exitCode(),
                status.ended(),
                Json.text(status.progress()),
                status.revision(),
                status.id());
    }

    /** Notes that an ended job's reports are stored, after which it is never loaded again. */
    public void close(JobId id) {
        store.write(
                "UPDATE jobs SET closed = 1, closed_at = (SELECT millis FROM service_time) WHERE number = ?",
                id.number());
    }

    /** Whether {@link #deleteSome} has begun on it. */
    public boolean isEvicted(JobId id) {
        return store.read()
                .first("SELECT 1 FROM orders WHERE job = ?", row -> true, id.number())
                .isEmpty();
    }

    public Ordered ordered(JobId id) {
        return store.read()
                .first(
                        "SELECT body, seed FROM orders WHERE job = ?",
                        row -> new Ordered(Json.read(row.getBytes(1), JobOrder.class), row.getLong(2)),
                        id.number())
                .orElseThrow(() -> new IllegalStateException("the order of job " + id + " is missing"));
    }

    public Optional<JobStatus> find(JobId id) {
        return store.read()
                .first("SELECT * FROM jobs WHERE number = ?", JobTable::status, id.number())
                .filter(job -> id.names(job.id()));
    }

    public List<JobStatus> newest(int limit) {
        return store.read().query("SELECT * FROM jobs ORDER BY number DESC LIMIT ?", JobTable::status, limit);
    }

    /** Newest first. It may read every job. */
    public List<JobStatus> search(JobSearch search, int limit) {
        return store.read()
                .query("""
   SELECT * FROM jobs WHERE (?1 IS NULL OR jobs.parent = ?1) AND NOT EXISTS (
     SELECT 1 FROM json_each(?2) AS word WHERE NOT instr(
       lower(printf('%s %s %s %s %s %s %s %s', jobs.id, kind, name, user, state, outcome, message,
         strftime('%Y-%m-%d %H:%M', submitted, ?3 || ' minutes'))),
       lower(word.value)))
   ORDER BY number DESC LIMIT ?4""", JobTable::status, search.parent(), Json.text(search.words()), search.utcOffset(), limit);
    }

    public List<JobStatus> notClosed() {
        return store.read().query("SELECT * FROM jobs WHERE closed = 0 ORDER BY number", JobTable::status);
    }

    public Optional<String> lastOf(String user) {
        return store.read()
                .first(
                        "SELECT id FROM jobs WHERE user = ? ORDER BY number DESC LIMIT 1",
                        row -> row.getString(1),
                        user);
    }

    /** The oldest job that is older than an age both by the wall clock and by the {@link ServiceTime}. */
    public Optional<JobStatus> firstOlderThan(Duration age, Instant wall) {
        return store.read()
                .first(
                        "SELECT * FROM jobs WHERE closed = 1 AND ended < ? AND closed_at <= (SELECT millis FROM service_time) - ?"
                                + " ORDER BY number LIMIT 1",
                        JobTable::status,
                        wall.minus(age),
                        age.toMillis());
    }

    /** Visits each text in which a job may name a commit or a mirror: its order, and what it has learnt from git. */
    public void scanSourceTexts(Consumer<String> visitor) {
        store.read()
                .scan(
                        "SELECT body FROM orders UNION ALL SELECT journal.body FROM jobs CROSS JOIN journal"
                                + " ON journal.job = jobs.number AND journal.kind = 'answer'",
                        row -> visitor.accept(row.getString(1)));
    }

    /** Deletes a job with its journal and attempts. */
    public void delete(JobId id) {
        store.write("DELETE FROM jobs WHERE number = ?", id.number());
    }

    /** Takes one short step in deleting a job of any size, and returns whether it is gone. */
    public boolean deleteSome(JobId id, int rows) {
        // Without its order, no follow-up can start from what is left of its journal.
        store.write("DELETE FROM orders WHERE job = ?", id.number());
        int deleted = deleteFrom("journal", id, rows) + deleteFrom("attempts", id, rows);
        if (deleted == 0) {
            delete(id);
        }
        return deleted == 0;
    }

    private int deleteFrom(String table, JobId id, int rows) {
        return store.write(
                "DELETE FROM " + table + " WHERE rowid IN (SELECT rowid FROM " + table + " WHERE job = ? LIMIT ?)",
                id.number(),
                rows);
    }

    private static JobStatus status(ResultSet row) throws SQLException {
        String ended = row.getString("ended");
        Integer exitCode = row.getObject("exit_code") == null ? null : row.getInt("exit_code");
        return new JobStatus(
                row.getString("id"),
                row.getString("kind"),
                row.getString("name"),
                row.getString("user"),
                readOr(row.getString("state"), word -> Store.constant(JobState.class, word), JobState.FAILED),
                row.getString("message"),
                row.getString("outcome"),
                exitCode,
                readOr(row.getString("submitted"), Instant::parse, Instant.EPOCH),
                ended == null ? null : readOr(ended, Instant::parse, Instant.EPOCH),
                readOr(
                        row.getString("progress"),
                        json -> Json.read(json, Progress.class),
                        new Progress(0, 0, "units", "", List.of())),
                null,
                0,
                row.getLong("revision"),
                readOr(
                        row.getString("report_files"),
                        json -> Json.read(json, StoredFiles.class).files(),
                        Map.of()),
                row.getString("parent"),
                row.getString("action"),
                row.getInt("priority"));
    }

    /** One damaged row must not take the list of all jobs with it. */
    private static <T> T readOr(String stored, Function<String, T> reader, T fallback) {
        try {
            return reader.apply(stored);
        } catch (RuntimeException e) {
            return fallback;
        }
    }
}
