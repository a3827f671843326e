package dev.ttfleet.cli.watch;

import static dev.ttfleet.cli.watch.FakeCoordinator.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.terminal.FakeTerminal;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchTest {
    @TempDir
    Path folder;

    private final FakeTerminal terminal = new FakeTerminal();
    private final StopSignal stop = new StopSignal();

    private JobReply follow(Display display, JobReply... statuses) throws IOException {
        try (var coordinator = new FakeCoordinator(statuses)) {
            return new Watch(coordinator.api(), display, stop).follow(job("queued", 0), folder);
        }
    }

    @Test
    void ridesOutAnOutageAndEndsWithTheLastReport() throws IOException {
        JobReply last = follow(
                Display.progress(terminal.piped()),
                job("a-state-of-tomorrow", 40, "a race"),
                null,
                null,
                job("finished", 100, "a race"));

        assertThat(last.exitCode()).isEqualTo(1);
        assertThat(terminal.out())
                .contains("40/100 points, a-state-of-tomorrow, 1m20s left: math")
                .containsOnlyOnce("Found: a race")
                .endsWith("  - a race\nReport: " + folder.resolve("perturb_report.md") + "\n");
        assertThat(terminal.err()).containsOnlyOnce("trying again").containsOnlyOnce("is back");
        assertThat(folder.resolve("perturb_report.md")).hasContent("format=md finished");
        assertThat(Folders.children(folder)).hasSize(2);
    }

    @Test
    void aBisectsWarningIsNotCalledAFinding() throws IOException {
        JobReply running = job("running", 4, "The bad end is near the threshold.");
        ((ObjectNode) running.json()).put("kind", "bisect");

        follow(Display.progress(terminal.piped()), running, job("finished", 9));

        assertThat(terminal.out()).contains("Warning: The bad end").doesNotContain("Found:");
    }

    @Test
    void aStopLeavesThePartialReportAndACleanScreen() throws IOException {
        stop.request();

        JobReply last = follow(Display.progress(terminal.screen()), job("running", 50));

        assertThat(last.exitCode()).isEqualTo(130);
        assertThat(terminal.out())
                .contains("██████████░░░░░░░░░░  50%  50/100 points, 1m20s left")
                .endsWith("\r\033[K");
        assertThat(folder.resolve("points.csv")).hasContent("format=csv running");
    }

    @Test
    void jsonLinesHoldEachChangeOnce() throws IOException {
        follow(Display.jsonLines(terminal.piped()), job("running", 1), job("running", 1), job("finished", 100));

        assertThat(terminal.out()
                        .lines()
                        .map(it -> Json.read(it, JsonNode.class).path("state").asText()))
                .containsExactly("running", "finished");
    }

    @Test
    void aLastReportThatCannotBeWrittenIsAFailure() throws IOException {
        Files.createDirectories(folder.resolve("points.csv/in-the-way"));

        assertThatThrownBy(() -> follow(Display.quiet(terminal.piped()), job("running", 1), job("finished", 100)))
                .hasMessageContaining("'ttfleet report 7' prints it");
        assertThat(terminal.err()).containsOnlyOnce("cannot write the report");
    }

    @Test
    void aLongJobPrintsAboutALineAMinuteToAPipe() throws IOException {
        Instant[] now = {Instant.parse("2026-01-31T09:30:00Z")};
        var display = new LineDisplay(terminal.piped(), () -> now[0]);

        for (int done = 0; done < 10; done++) {
            display.show(job("running", done));
            now[0] = now[0].plusSeconds(20);
        }

        assertThat(terminal.out()).hasLineCount(4).startsWith("2026-01-31T09:30:00Z 0/100 points");
    }
}
