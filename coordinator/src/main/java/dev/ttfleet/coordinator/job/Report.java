package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.api.JobStatus;
import java.io.IOException;
import java.io.Writer;

/** What a job knows at one moment. Immutable, so it can be rendered on any thread. */
public interface Report {
    /**
     * Writes the whole report.
     *
     * @param format one of its kind's {@link JobKind#reportFiles}. JSON is one object, whose long list (the one that
     *     can be paged) is called {@code points}, {@code probes} or {@code cells}
     * @param job has the outcome, once the job has finished
     */
    void write(String format, JobStatus job, Writer out) throws IOException;
}
