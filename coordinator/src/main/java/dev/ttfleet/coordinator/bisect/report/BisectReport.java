package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Report;
import java.io.IOException;
import java.io.Writer;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A bisect's report, in each of its formats. */
public record BisectReport(BisectSummary summary) implements Report {
    public static final Map<String, String> FILES = Collections.unmodifiableMap(
            new TreeMap<>(Map.of("md", "bisect_report.md", "json", "bisect_report.json", "log", "git_bisect.log")));

    @Override
    public void write(String format, JobStatus job, Writer out) throws IOException {

        switch (format) {
            case "md" -> out.write(new BisectMarkdown(summary, job).text());
            case "json" -> Json.write(BisectJson.of(summary, job), out);
            case "log" ->
                out.write(summary.answering()
                        .map(it -> ReplayLog.of(it.decisive().findings()))
                        .orElse("# No one commit broke these tests, so there is no search to replay.\n"));
            default -> throw new IllegalArgumentException("a bisect has no report in " + format);
        }
    }
}
