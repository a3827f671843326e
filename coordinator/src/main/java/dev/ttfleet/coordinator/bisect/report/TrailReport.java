package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.bisect.pins.Trail;
import dev.ttfleet.coordinator.job.Report;
import java.io.IOException;
import java.io.Writer;

/** The report of a bisect that has pins or a revert, in each of its formats. */
public record TrailReport(Trail trail) implements Report {
    @Override
    public void write(String format, JobStatus job, Writer out) throws IOException {
        var summary = new TrailSummary(trail);
        switch (format) {
            case "md" -> out.write(new TrailPage(summary, job).text());
            case "json" -> out.write(Json.text(TrailJson.of(summary, job)));
            default -> new BisectReport(summary.decisive().findings()).write(format, job, out);
        }
    }
}
