package dev.ttfleet.coordinator.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.report.HtmlReport;
import dev.ttfleet.coordinator.report.PanelData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
    private static final String HOSTILE = "</script><!-- <script>alert('é $1 %s')</script>";

    private static String page() {
        var job = new JobStatus(
                "7",
                "sweep",
                HOSTILE,
                "ana",
                JobState.RUNNING,
                "",
                null,
                null,
                Instant.EPOCH,
                null,
                new Progress(0, 1, "points", "", List.of()),
                null,
                0,
                1,
                Map.of(),
                null,
                null,
                0);
        var page = new ByteArrayOutputStream();
        try {
            HtmlReport.write(
                    job,
                    out -> out.write(Json.bytes(Map.of("message", HOSTILE))),
                    new PanelData(Map.of("math:start:1", HOSTILE), Map.of(), Map.of()),
                    page);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return page.toString(StandardCharsets.UTF_8);
    }

    /** As a browser reads it: up to the first end tag. */
    private static String element(String page, String start, String end) {
        int from = page.indexOf(start) + start.length();
        return page.substring(from, page.indexOf(end, from));
    }

    @Test
    void usersTextCannotLeaveTheDataAndComesBackWhole() throws IOException {
        String data = element(page(), "id=\"data\">", "</script");

        assertThat(data).doesNotContain("<");
        JsonNode read = Json.mapper().readTree(data);
        assertThat(read.at("/exhibits/unit_logs/math:start:1").asText()).isEqualTo(HOSTILE);
        assertThat(read.at("/job/name").asText()).isEqualTo(HOSTILE);
        assertThat(read.at("/report/message").asText()).isEqualTo(HOSTILE);
    }

    @Test
    void policyAllowsExactlyItsOwnScriptAndStyle() {
        String page = page();
        String policy = element(page, "Content-Security-Policy\" content=\"", "\"");

        assertThat(policy)
                .startsWith("default-src 'none';")
                .doesNotContain("unsafe", "'self'")
                .contains("script-src " + hash(element(page, "<script type=\"module\">", "</script")))
                .contains("style-src " + hash(element(page, "<style>", "</style")));
    }

    private static String hash(String inline) {
        byte[] digest = DigestUtils.getSha256Digest().digest(inline.getBytes(StandardCharsets.UTF_8));
        return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    }

    @Test
    void everyModuleKeepsToWhatCanBeJoined() {
        for (String entry : List.of("app.js", "standalone.js")) {
            assertThat(new Modules(entry).joined()).doesNotContainPattern("(?m)^\\s*(import|export)\\b|<!--");
        }
    }

    @Test
    void fileIsNamedAfterTheJsonReportThatItNeeds() {
        assertThat(Report.withHtml(Map.of("json", "perturb_report.json"))).containsEntry("html", "perturb_report.html");
        assertThat(Report.withHtml(Map.of("md", "report.md"))).containsOnlyKeys("md");
    }
}
