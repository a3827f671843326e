package dev.ttfleet.coordinator.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.Coordinator;
import dev.ttfleet.coordinator.CoordinatorOptions;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.store.AttemptTable;
import dev.ttfleet.coordinator.store.DataLock;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Its archives are made by hand, in format 1 and with the first released database format, which every release must restore. */
class RestoreTest {
    private static final Instant NOW = Instant.parse("2027-01-02T03:04:05Z");
    private static final JobId JOB = new JobId(1, "1-abcd");

    @TempDir
    Path root;

    private Path data;
    private final Map<String, byte[]> entries = new LinkedHashMap<>();

    @BeforeEach
    void fillAnArchive() throws IOException, SQLException {
        data = root.resolve("data");
        put(
                "ttfleet-backup.json",
                "{\"format\": 1, \"created\": \"2026-12-25T10:00:00Z\", \"release\": \"0.1.0\", \"logs\": true}");
        try (InputStream schema = Database.class.getResourceAsStream("005.sql")) {
            change(new String(schema.readAllBytes(), StandardCharsets.UTF_8) + """
                    PRAGMA user_version = 5;
                    INSERT INTO jobs (id, kind, name, user, submitted, state, message, progress, revision, report_files)
                      VALUES ('1-abcd', 'sweep', 'op', 'ada', '2026-12-25T09:00:00Z', 'running', '', '{}', 0, '{}');
                    INSERT INTO attempts (job, number, unit, host, boards, assigned)
                      VALUES (1, 7, 'math:start:3', 'alpha', '[]', '2026-12-25T09:59:00Z');
                    INSERT INTO assignments VALUES (1, 7, '{}');
                    INSERT INTO board_orders VALUES ('order', 'board');
                    """);
        }
        put("ca.key", "key");
        put("logs/jobs/1-abcd/7.log", "line");
    }

    private void put(String name, String text) {
        entries.put(name, text.getBytes(StandardCharsets.UTF_8));
    }

    private void change(String sql) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + root.resolve("old.db"));
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("PRAGMA synchronous = OFF;" + sql);
        }
        entries.put("ttfleet.db", Files.readAllBytes(root.resolve("old.db")));
    }

    private Path archive(TarArchiveEntry... more) throws IOException {
        Path file = root.resolve("backup.tar.gz");
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
            for (Map.Entry<String, byte[]> each : entries.entrySet()) {
                var entry = new TarArchiveEntry(each.getKey(), true);
                entry.setSize(each.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(each.getValue());
                tar.closeArchiveEntry();
            }
            for (TarArchiveEntry entry : more) {
                tar.putArchiveEntry(entry);
                tar.closeArchiveEntry();
            }
        }
        return file;
    }

    private void assertRefused(Path file, String cause) {
        assertThatThrownBy(() -> Restore.into(data, file, NOW))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
        assertThat(data).doesNotExist();
    }

    private long numberedUpTo(Path folder) {
        try (Database database = Database.open(folder.resolve("ttfleet.db"))) {
            return new Store(database).attempts().numberedUpTo(JOB);
        }
    }

    @Test
    void noAttemptOfTheLostCoordinatorIsStartedOrNumberedAgain() throws IOException {
        assertThat(Restore.check(archive(), NOW).files()).isEqualTo(3);
        Restore.into(data, archive(), NOW);
        Restore.into(root.resolve("again"), archive(), NOW.plusSeconds(60));

        assertThat(data.resolve("logs/jobs/1-abcd/7.log")).hasContent("line");
        assertThat(numberedUpTo(data)).isGreaterThan(1_000_000_000);
        assertThat(numberedUpTo(root.resolve("again")))
                .isGreaterThan(numberedUpTo(data) + 1_000_000)
                .isLessThan(1L << 53);
        try (Database database = Database.open(data.resolve("ttfleet.db"))) {
            assertThat(new Store(database).attempts().open()).singleElement().matches(AttemptTable.Open::writtenOff);
            assertThat(database.query("SELECT id FROM board_orders", row -> row.getString(1)))
                    .isEmpty();
        }
    }

    @Test
    void anArchiveThatIsCutShortOrChangedAnywhereIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(archive());
        Path file = root.resolve("spoilt");
        for (int at : List.of(
                0, 30, whole.length / 3, whole.length / 2, whole.length - 20, whole.length - 8, whole.length - 1)) {
            assertRefused(Files.write(file, Arrays.copyOf(whole, at)), at == 0 ? "is not an archive" : "is cut short");
            byte[] changed = whole.clone();
            changed[at] ^= 0x10;
            assertRefused(Files.write(file, changed), file.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../escaped",
                "logs/../../escaped",
                "/escaped",
                "logs//x",
                ".ssh/config",
                "coordinator.lock",
                "ca.pem/x",
                "mirrors"
            })
    void aPathWithNoPlaceInADataFolderIsRefusedByName(String name) throws IOException {
        put(name, "x");
        assertRefused(archive(), "holds " + name + ", which");
        assertThat(root.resolve("escaped")).doesNotExist();
    }

    @Test
    void linksAndRepeatedNamesAreRefused() throws IOException {
        var link = new TarArchiveEntry("logs/link", TarConstants.LF_SYMLINK);
        link.setLinkName(root.toString());
        assertRefused(archive(link), "holds logs/link, which");
        assertRefused(archive(new TarArchiveEntry("ca.key")), "holds ca.key twice");
    }

    @Test
    void aForeignIncompleteOrNewerArchiveIsRefused() throws IOException, SQLException {
        change("PRAGMA user_version = 999;");
        assertRefused(archive(), "has format 999, which a newer ttfleet wrote");
        put("ttfleet.db", "no database ".repeat(100));
        assertRefused(archive(), "cannot be used");
        entries.remove("ttfleet.db");
        assertRefused(archive(), "has no ttfleet.db");
        put("ttfleet-backup.json", "{\"format\": 2, \"created\": {}, \"release\": \"9.0\"}");
        assertRefused(archive(), "has backup format 2, which a newer ttfleet wrote (9.0)");
        entries.remove("ttfleet-backup.json");
        assertRefused(archive(), "is not an archive that ttfleet backup wrote");
        assertRefused(root.resolve("absent"), "is not a file that can be read");
    }

    @Test
    void aFolderInUseOrWithDataIsLeftAsItWas() throws IOException {
        DataLock lock = DataLock.take(data);
        try (lock) {
            assertThatThrownBy(() -> Restore.into(data, archive(), NOW)).hasMessageStartingWith("another coordinator");
        }
        Files.writeString(data.resolve("ca.key"), "mine");
        assertThatThrownBy(() -> Restore.into(data, archive(), NOW)).hasMessageContaining("holds ca.key already");
        assertThat(data.resolve("ca.key")).hasContent("mine");
    }

    @Test
    void anInterruptedRestoreKeepsACoordinatorOutUntilItIsRepeated() throws IOException {
        Files.createDirectories(data.resolve(".restoring/logs"));
        Files.writeString(data.resolve("ca.key"), "moved already");
        assertThatThrownBy(() -> Coordinator.start(CoordinatorOptions.local(data)))
                .hasMessageContaining("run ttfleet restore again");

        Restore.into(data, archive(), NOW);
        Restore.refuseUnfinished(data);
        assertThat(data.resolve("ca.key")).hasContent("key");
    }
}
