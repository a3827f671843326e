package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.Readers;
import dev.ttfleet.coordinator.store.ReportCutter;
import dev.ttfleet.coordinator.store.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredReportsTest {
    private static final String HOSTILE = "\\\"],{\"points\":[é\\";

    @TempDir
    Path folder;

    private Database database;
    private Readers readers;
    private Store store;
    private JobStatus job;

    @BeforeEach
    void open() {
        database = Database.open(folder.resolve("db"));
        readers = new Readers(folder.resolve("db"));
        store = new Store(database);
        job = new Core(store, Rig.KINDS, new Random(1), Instant.EPOCH)
                .jobs()
                .submit(ListKind.order("user", BoardFilter.ANY, List.of()), Instant.EPOCH);
    }

    @AfterEach
    void close() {
        readers.close();
        database.close();
    }

    private static Map<String, Object> report(int from, int to) {
        var report = new LinkedHashMap<String, Object>();
        report.put("name", "points");
        report.put("nested", Map.of("points", List.of(1, 2)));
        report.put("findings", List.of(HOSTILE));
        report.put(
                "points",
                IntStream.range(from, to)
                        .mapToObj(n -> List.of(n, Map.of("text", HOSTILE.repeat(10))))
                        .toList());
        report.put("notes", List.of(Map.of()));
        return report;
    }

    private Rendering stored(String name, String format, String json) throws IOException {
        try (var cutter = new ReportCutter(true, part -> store.reports().add(JobId.of(job), name, part))) {
            var random = new Random(1);
            var in = new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8));
            while (in.available() > 0) {
                cutter.write(in.readNBytes(random.nextInt(100)));
            }
        }
        store.commit();
        return new StoredRendering(readers, format, job);
    }

    private static JsonNode page(Rendering report, long after, long limit) {
        return Json.read(Rig.text(out -> report.writePage(after, limit, out)), JsonNode.class);
    }

    private static ObjectNode expected(int total, int after, int limit) {
        ObjectNode page = Json.mapper().valueToTree(report(Math.min(after, total), Math.min(after + limit, total)));
        page.putObject("page")
                .put("total", total)
                .put("next", after + limit < total ? Integer.valueOf(after + limit) : null);
        return page;
    }

    @Test
    void aReportComesBackByteForByteAndInEveryPage() throws IOException {
        for (int total : List.of(0, 1, 3000)) {
            for (boolean pretty : List.of(false, true)) {
                store.reports().clear(JobId.of(job));
                String json = pretty
                        ? Json.mapper().valueToTree(report(0, total)).toPrettyString() + "\n"
                        : Json.text(report(0, total));
                Rendering report = stored("json", "json", json);
                assertThat(Rig.text(report)).isEqualTo(json);
                List<Integer> parts = store.reports().rows(JobId.of(job), "json");
                int edge = parts.get(Math.min(1, parts.size() - 1));
                for (int after : List.of(0, Math.max(0, edge - 1), edge, 2999, 5000)) {
                    for (int limit : List.of(1, 2, 1500)) {
                        assertThat(page(report, after, limit)).isEqualTo(expected(total, after, limit));
                    }
                }
            }
        }
    }

    @Test
    void aPageReadsOnlyThePartsThatHoldItsRows() throws IOException {
        Rendering report = stored("json", "json", Json.text(report(0, 5000)));
        assertThat(database.update("UPDATE report_parts SET content = x'00' WHERE rows > 0 AND number > 1"))
                .isGreaterThan(2);

        assertThat(page(report, 10, 5)).isEqualTo(expected(5000, 10, 5));
        assertThatThrownBy(() -> Rig.text(report)).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void anOverviewsPageHasRowsAlone() throws IOException {
        Rendering report = stored(
                StoredRendering.OVERVIEW_ROWS, "overview", "{\"points\":[1,2,3],\"page\":{\"total\":3,\"next\":null}}");

        assertThat(page(report, 1, 1)).hasToString("{\"points\":[2],\"page\":{\"total\":3,\"next\":2}}");
        assertThat(page(report, 7, 1)).hasToString("{\"points\":[],\"page\":{\"total\":3,\"next\":null}}");
    }

    @Test
    void aReportThatAnEarlierReleaseStoredWholeIsStillServed() throws IOException, SQLException {
        String json = Json.text(report(0, 5));
        var gzipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(gzipped)) {
            out.write(json.getBytes(StandardCharsets.UTF_8));
        }
        Path file = folder.resolve("old");
        try (Connection old = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = old.createStatement();
                InputStream first = Store.class.getResourceAsStream("001.sql")) {
            statement.executeUpdate(
                    new String(first.readAllBytes(), StandardCharsets.UTF_8) + "PRAGMA user_version = 1;"
                            + "INSERT INTO jobs (number, id, kind, name, user, submitted, state, message, progress, revision, report_files)"
                            + " VALUES (1, '1', '', '', '', '', '', '', '', 0, '');"
                            + "INSERT INTO reports VALUES (1, 'json', x'"
                            + HexFormat.of().formatHex(gzipped.toByteArray()) + "');");
        }

        try (var upgraded = new Readers(file)) {
            var report = new StoredRendering(upgraded, "json", job);
            assertThat(Rig.text(report)).isEqualTo(json);
            assertThat(page(report, 1, 2)).isEqualTo(expected(5, 1, 2));
        }
    }
}
