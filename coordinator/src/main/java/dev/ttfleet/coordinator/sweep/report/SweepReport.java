package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.job.Page;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import java.io.IOException;
import java.io.Writer;

/** A sweep's report, in each of its formats. */
public record SweepReport(SweepSnapshot sweep) implements LongReport {
    @Override
    public void write(String format, JobStatus job, Writer out) throws IOException {
        switch (format) {
            case "json" -> Json.write(SweepJson.of(sweep, job, 0, Long.MAX_VALUE, null), out);
            case OVERVIEW -> Json.write(Overview.of(sweep, job), out);
            case "csv" -> new SweepCsv(sweep).write(out);
            default -> out.write(new SweepMarkdown(sweep, job).text());
        }
    }

    @Override
    public void writeRows(long after, long limit, Writer out) throws IOException {
        Json.write(SweepJson.Rows.of(sweep, after, limit), out);
    }

    @Override
    public void writePage(JobStatus job, long after, long limit, Writer out) throws IOException {
        Json.write(SweepJson.of(sweep, job, after, limit, Page.of(sweep.points(), after, limit)), out);
    }
}
