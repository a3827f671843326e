package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.job.Report;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** A report of a job whose planner is in memory. */
record LiveRendering(Report report, String format, JobStatus job) implements Rendering {
    @Override
    public void writeTo(OutputStream out) throws IOException {
        Writer text = utf8(out);
        report.write(format, job, text);
        text.flush();
    }

    @Override
    public void writePage(long after, long limit, OutputStream out) throws IOException {
        if (!(report instanceof LongReport rows)) {
            Rendering.super.writePage(after, limit, out);
            return;
        }
        Writer text = utf8(out);
        if (format.equals(LongReport.OVERVIEW)) {
            rows.writeRows(after, limit, text);
        } else {
            rows.writePage(job, after, limit, text);
        }
        text.flush();
    }

    private static Writer utf8(OutputStream out) {
        return new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
    }
}
