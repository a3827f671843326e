package dev.ttfleet.coordinator.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.store.DataLayout;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of jobs' reports. Those of a closed job are its only copy, so a later release cannot change what they say.
 * Where a method is given a {@code live} report, it renders that instead.
 */
public record ReportFiles(DataLayout data) {
    /** Writes every format, durably if the job has ended. Returns their size. */
    public long save(JobStatus job, Report live) throws IOException {
        var contents = new TreeMap<String, AtomicFile.Content>();
        job.reportFiles().forEach((format, name) -> contents.put(name, out -> write(job, live, format, out)));
        if (job.state().ended() && live instanceof LongReport) {
            contents.put(
                    DataLayout.OVERVIEW_ROWS,
                    out -> writePage(job, live, LongReport.OVERVIEW, 0, Integer.MAX_VALUE, out));
        }
        long bytes = 0;
        for (Map.Entry<String, AtomicFile.Content> content : contents.entrySet()) {
            Path file = data.reportsOf(job.id()).resolve(content.getKey());
            AtomicFile.write(file, content.getValue());
            if (job.state().ended()) {
                AtomicFile.syncWithFolders(file, 3);
            }
            bytes += Files.size(file);
        }
        return bytes;
    }

    /** Writes UTF-8, and leaves the stream open. HTML is always made afresh, so that an old job's gets a later release's pictures. */
    public void write(JobStatus job, @Nullable Report live, String format, OutputStream out) throws IOException {
        String name = fileName(job, format);
        if (format.equals(Report.HTML)) {
            HtmlReport.write(job, json -> write(job, live, HtmlReport.sourceOf(job), json), PanelData.NONE, out);
        } else if (live == null) {
            Files.copy(stored(job, name), out);
        } else {
            Writer text = utf8(out);
            live.write(format, job, text);
            text.flush();
        }
    }

    public InputStream open(JobStatus job, @Nullable Report live, String format) throws IOException {
        if (live == null) {
            return Files.newInputStream(stored(job, fileName(job, format)));
        }
        var rendered = new ByteArrayOutputStream();
        write(job, live, format, rendered);
        return new ByteArrayInputStream(rendered.toByteArray());
    }

    /** Writes a JSON format with only some rows of its long list, and {@code page}. {@code after} is the number of rows to pass over. */
    public void writePage(JobStatus job, @Nullable Report live, String format, long after, long limit, OutputStream out)
            throws IOException {
        boolean overview = fileName(job, format).equals(job.reportFiles().get(LongReport.OVERVIEW));
        if (live instanceof LongReport rows) {
            Writer text = utf8(out);
            if (overview) {
                rows.writeRows(after, limit, text);
            } else {
                rows.writePage(job, after, limit, text);
            }
            text.flush();
            return;
        }
        try (InputStream whole =
                overview ? Files.newInputStream(stored(job, DataLayout.OVERVIEW_ROWS)) : open(job, live, format)) {
            JsonPaging.copy(whole, after, limit, out);
        }
    }

    private static String fileName(JobStatus job, String format) {
        return Optional.ofNullable(job.reportFiles().get(format))
                .orElseThrow(() -> new NotFoundException("job " + job.id() + " has no report as " + format + "; it has "
                        + String.join(", ", job.reportFiles().keySet())));
    }

    private Path stored(JobStatus job, String name) {
        return Optional.of(data.reportsOf(job.id()).resolve(name))
                .filter(Files::exists)
                .orElseThrow(() -> new NotFoundException("job " + job.id() + " has no report: " + job.message()));
    }

    private static Writer utf8(OutputStream out) {
        return new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
    }
}
