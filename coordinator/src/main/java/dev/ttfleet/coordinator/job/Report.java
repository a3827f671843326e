package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.api.JobStatus;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a job knows at one moment. Immutable, so it can be rendered on any thread. */
public interface Report {
    String JSON = "json";
    String HTML = "html";

    /**
     * Writes the whole report.
     *
     * @param format one of its kind's {@link JobKind#reportFiles}. JSON is one object, whose long list (the one that
     *     can be paged) is called {@code points}, {@code probes} or {@code cells}
     * @param job has the outcome, once the job has finished
     */
    void write(String format, JobStatus job, Writer out) throws IOException;

    /** A kind's report files, with the HTML file that is drawn from the JSON report. */
    static Map<String, String> withHtml(Map<String, String> files) {
        var all = new TreeMap<>(files);
        Optional.ofNullable(files.get(JSON))
                .ifPresent(json -> all.put(HTML, json.replaceFirst("\\.json$", "") + ".html"));
        return all;
    }
}
