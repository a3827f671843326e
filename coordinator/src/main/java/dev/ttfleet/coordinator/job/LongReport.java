package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.api.JobStatus;
import java.io.IOException;
import java.io.Writer;

/** A report whose long list can run to millions of rows, with ways to read it that cost no more than they write. */
public interface LongReport extends Report {
    /** The format of a JSON object of bounded size, with all that a page draws. */
    String OVERVIEW = "overview";

    /** Writes a JSON object with only some rows of the long list, each complete in itself, and {@code page}. */
    void writeRows(long after, long limit, Writer out) throws IOException;

    /** Writes the JSON report with only some rows of the long list, and {@code page}. */
    void writePage(JobStatus job, long after, long limit, Writer out) throws IOException;
}
