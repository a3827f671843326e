package dev.ttfleet.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.JobId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a database in the first released format gains when it is opened. */
class MigrationsTest {
    @TempDir
    Path folder;

    private Database migrated(String rows) throws IOException, SQLException {
        Path file = folder.resolve("db");
        SqliteLibrary.load();
        try (InputStream schema = Database.class.getResourceAsStream("005.sql");
                Connection old = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = old.createStatement()) {
            statement.executeUpdate(new String(schema.readAllBytes(), StandardCharsets.UTF_8) + """
                    PRAGMA user_version = 5;
                    INSERT INTO jobs (number, id, kind, name, user, submitted, state, message, progress, revision, report_files)
                    SELECT value, value || '-aaaa', '', '', '', '', '', '', '', 0, '' FROM json_each('[1, 2, 3]');
                    """ + rows);
        }
        return Database.open(file);
    }

    @Test
    void attemptsAreFoundByTheStartOfTheirKey() throws IOException, SQLException {
        try (Database database = migrated("""
                INSERT INTO attempts (job, number, unit, host, boards, assigned)
                SELECT 1, key + 1, value, 'a', '[]', '2026-01-01T00:00:00Z'
                FROM json_each('["math:3/wh", "math:30/wh", "math:3/wh/1/b", "math:4/wh", "pack:3/wh", null]')
                """)) {
            AttemptTable attempts = new Store(database).attempts();
            var job = new JobId(1, "1-aaaa");
            assertThat(attempts.ofUnit(job, "math:3", 9))
                    .extracting(AttemptView::number)
                    .containsOnly(1L, 3L);
            assertThat(attempts.ofUnit(job, "math:", 9)).hasSize(4);
            assertThat(attempts.ofUnit(job, "math", 2)).hasSize(2);
        }
    }

    @Test
    void earlierJobsAreAsOldAsTheNewestSubmissionShows() throws IOException, SQLException {
        try (Database database = migrated("""
UPDATE jobs SET closed = 1, submitted = '2026-03-01T00:00:00Z', ended = '2026-03-01T00:00:01.500Z';
UPDATE jobs SET submitted = '2026-01-01T00:00:00Z', ended = '2026-01-01T00:00:00Z' WHERE number = 2;
""")) {
            JobTable jobs = new Store(database).jobs();
            Instant wrong = Instant.parse("2030-01-01T00:00:00Z");
            assertThat(jobs.firstOlderThan(Duration.ofDays(30), wrong).map(JobStatus::id))
                    .contains("2-aaaa");
            assertThat(jobs.firstOlderThan(Duration.ofDays(90), wrong)).isEmpty();
        }
    }

    @Test
    void aSweepKeepsOnlyTheChecksOfTheBoardThatMeasuredTheirPoint() throws IOException, SQLException {
        try (Database database = migrated("""
    UPDATE jobs SET kind = 'sweep' WHERE number = 1;
    INSERT INTO journal (job, kind, key, body)
    SELECT 1, 'result', key, json_object('board', json_object('id', value, 'arch', 'wh')) FROM json_each(
        '{"baseline/wh/0/b": "b", "math:3/wh": "a", "math:3/wh/0/a": "a", "math:3/wh/0/b": "b", "math:4/wh/1": "b"}');
    """)) {
            assertThat(database.query("SELECT key FROM journal", row -> row.getString(1)))
                    .containsOnly("baseline/wh/0/b", "math:3/wh", "math:3/wh/0/a", "math:4/wh/1");
        }
    }
}
