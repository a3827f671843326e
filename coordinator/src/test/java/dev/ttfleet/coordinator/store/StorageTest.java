package dev.ttfleet.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.disk.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
    @TempDir
    Path folder;

    @Test
    void theDatabaseIsDurableAndRefusesANewerFormat() {
        Path file = folder.resolve("odd ?name#.db");
        try (Database database = Database.open(file)) {
            assertThat(database.first("PRAGMA journal_mode", row -> row.getString(1)))
                    .contains("wal");
            assertThat(database.first("PRAGMA synchronous", row -> row.getInt(1)))
                    .contains(2);
            database.update("PRAGMA user_version = 900");
        }
        assertThat(file).exists();
        assertThatThrownBy(() -> Database.open(file)).hasMessageContaining("format 900, which a newer ttfleet wrote");
    }

    @Test
    void aFullDiskUndoesTheTransactionAndTheDatabaseWorksOnceThereIsRoom() {
        try (Database database = Database.open(folder.resolve("db"))) {
            var store = new Store(database);
            int pages =
                    database.first("PRAGMA page_count", row -> row.getInt(1)).orElseThrow();
            database.first("PRAGMA max_page_count = " + pages, row -> true);
            store.fleet().setDrained("small", true);
            assertThatThrownBy(() -> store.fleet().setDrained("x".repeat(100_000), true))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("full");
            store.rollback();
            store.fleet().setDrained("later", true);
            store.commit();
            assertThat(store.fleet().drained()).containsExactly("later");
        }
    }

    @Test
    void theOldestLogsGoFirstAndARunningJobsLast() throws IOException {
        List<String> oldestFirst =
                List.of("jobs/1-live/1.log", "jobs/2-old/1.log", "boards/b/x.log", "jobs/3-new/1.log");
        for (String name : oldestFirst) {
            Path log = folder.resolve(name);
            AtomicFile.write(log, new byte[100]);
            FileTime time = FileTime.fromMillis(1000L * oldestFirst.indexOf(name));
            Files.setLastModifiedTime(log, time);
            Files.setLastModifiedTime(log.getParent(), time);
        }
        new LogEviction(folder, 250).apply(Set.of("1-live"), Instant.now());
        assertThat(oldestFirst)
                .filteredOn(name -> Files.exists(folder.resolve(name)))
                .containsExactly("jobs/1-live/1.log", "jobs/3-new/1.log");
    }

    @Test
    void aRunningJobThatIsOverTheBudgetByItselfLosesItsOldestLogsOnly() throws IOException {
        List<String> oldestFirst = List.of("artefacts/1/out.log", "1.log", "2.log", "3.log");
        Path job = folder.resolve("jobs/1-live");
        for (String name : oldestFirst) {
            AtomicFile.write(job.resolve(name), new byte[100]);
            Files.setLastModifiedTime(
                    job.resolve(name), FileTime.from(Instant.EPOCH.plus(Duration.ofDays(oldestFirst.indexOf(name)))));
        }
        Instant now = Instant.EPOCH.plus(Duration.ofDays(3));

        new LogEviction(folder, 300).apply(Set.of("1-live"), now);
        assertThat(oldestFirst)
                .filteredOn(name -> !Files.exists(job.resolve(name)))
                .containsExactly("1.log");
        new LogEviction(folder, 0).apply(Set.of("1-live"), now);
        assertThat(oldestFirst)
                .filteredOn(name -> Files.exists(job.resolve(name)))
                .containsExactly("artefacts/1/out.log", "3.log");
    }
}
