package dev.ttfleet.coordinator.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Ended jobs' reports, in parts, so that neither a download nor a page needs a whole one in memory. */
public final class ReportTable {
    private final Store store;

    ReportTable(Store store) {
        this.store = store;
    }

    /** A stretch of a report, from a {@link ReportCutter}. */
    public static final class Part {
        private final int number;
        private final int rows;
        private final byte[] gzipped;

        /** One that holds any rows of the long list holds nothing else. */
        Part(int number, int rows, byte[] gzipped) {
            this.number = number;
            this.rows = rows;
            this.gzipped = gzipped;
        }
    }

    public void add(JobId job, String format, Part part) {
        store.write(
                "INSERT INTO report_parts (job, format, number, rows, content) VALUES (?, ?, ?, ?, ?)",
                job.number(),
                format,
                part.number,
                part.rows,
                part.gzipped);
    }

    /** Deletes what an earlier try at storing a job's reports left. */
    public void clear(JobId job) {
        store.write("DELETE FROM report_parts WHERE job = ?", job.number());
    }

    /** The rows of each part, in order; empty if there is no such report. */
    public List<Integer> rows(JobId job, String format) {
        return store.read()
                .query(
                        "SELECT rows FROM report_parts WHERE job = ? AND format = ? ORDER BY number",
                        row -> row.getInt(1),
                        job.number(),
                        format);
    }

    public InputStream content(JobId job, String format, int number) {
        return store.read()
                .first(
                        "SELECT content FROM report_parts WHERE job = ? AND format = ? AND number = ?",
                        row -> gunzip(row.getBytes(1)),
                        job.number(),
                        format,
                        number)
                .orElseThrow(() -> new StoreException("job " + job + " was deleted while its report was read"));
    }

    private static InputStream gunzip(byte[] content) {
        try {
            return new GZIPInputStream(new ByteArrayInputStream(content), 1 << 13);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
