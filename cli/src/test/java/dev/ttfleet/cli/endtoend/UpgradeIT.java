package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What release 0.1.0 stored still opens. That release wrote the files in {@code first-release}, on simulated boards: four
 * ended jobs (a sweep, a bisect, a matrix and a replay), a paused sweep, an agent's state, and a backup of it all. Their
 * keys and tokens were made for this test alone.
 */
class UpgradeIT {
    private static final Path FILES =
            Path.of("src/test/resources/dev/ttfleet/cli/endtoend/first-release").toAbsolutePath();
    private static final List<String> ENDED = List.of("1-7nwu", "2-n6k8", "3-5guv", "4-qfyr");

    @TempDir
    Path folder;

    private static void unpack(Path into) throws IOException, InterruptedException {
        Process tar = new ProcessBuilder(
                        "tar",
                        "--no-same-owner",
                        "-xzf",
                        FILES.resolve("data.tar.gz").toString(),
                        "-C",
                        Files.createDirectories(into).toString())
                .start();
        assertThat(tar.waitFor()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everythingOpensAndThePausedSweepGoesOn(boolean fromTheBackup) throws IOException, InterruptedException {
        unpack(folder);
        try (var fleet = new Fleet()) {
            Path data = fleet.data(Fleet.COORDINATOR);
            if (fromTheBackup) {
                Ran.command(Map.of(), "restore", FILES.resolve("backup.tar.gz"), "--data", data)
                        .exited(0);
            } else {
                unpack(data.getParent());
                // That release served reports from its database, so their files may be missing or stale.
                Folders.delete(data.resolve("reports/1-7nwu"));
                Files.writeString(data.resolve("reports/2-n6k8/bisect_report.json"), "{}");
            }
            fleet.ready();
            for (String job : ENDED) {
                for (Path file :
                        Folders.children(folder.resolve("coordinator/reports").resolve(job))) {
                    String format = file.toString()
                            .replaceFirst(".*overview.json$", "overview")
                            .replaceFirst(".*\\.xml$", "junit")
                            .replaceFirst(".*\\.", "");
                    if (!format.equals("html")) {
                        assertThat(file).hasBinaryContent(fleet.api().wholeReport(job, format));
                    }
                }
                assertThat(fleet.api().wholeReport(job, "html")).isNotEmpty();
            }
            JsonNode rows = new Server(fleet.url(), fleet.variables().get("TTFLEET_TOKEN"))
                    .get("/api/v1/jobs/1/report?format=overview&after=4&limit=1", JsonNode.class);
            assertThat(rows.at("/points/0/confirmations")).isNotEmpty();
            assertThat(fleet.ttfleet("logs", "3").exited(0).out()).contains("kept 2");
            assertThat(fleet.ttfleet("artefacts", "3").exited(0).out()).contains("out");
            assertThat(fleet.ttfleet("status", "4", "--json")
                            .json()
                            .path("action")
                            .asText())
                    .isEqualTo("replay");

            fleet.ttfleet("resume", "5").exited(0);
            assertThat(fleet.report("5").get("findings"))
                    .singleElement()
                    .extracting(it -> it.get("counts").toString())
                    .isEqualTo("[5,6]");
            fleet.ttfleet("replay", "1", "--runs", 10, "--out", folder.resolve("out"))
                    .exited(1);
        }
    }
}
