package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.store.Readers;
import dev.ttfleet.coordinator.web.Exhibits;
import dev.ttfleet.coordinator.web.HtmlReport;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A job's report at one moment, in all its formats. Any thread may use it. */
final class Reports {
    private final JobStatus job;
    private final Function<String, Rendering> byFormat;

    private Reports(JobStatus job, Function<String, Rendering> byFormat) {
        this.job = job;
        this.byFormat = byFormat;
    }

    /** Call on the deciding thread. */
    static Reports of(Core core, String id, Readers readers, Instant now) {
        JobStatus job = core.jobs().status(id, now);
        return core.jobs()
                .report(id)
                .map(report -> new Reports(job, format -> new LiveRendering(report, format, job)))
                .orElseGet(() -> stored(job, readers));
    }

    static Reports stored(JobStatus job, Readers readers) {
        return new Reports(job, format -> new StoredRendering(readers, format, job));
    }

    JobStatus job() {
        return job;
    }

    /** By stored name. The page is not among them: made afresh, an old job's gets a later release's pictures. */
    Map<String, AtomicFile.Content> toStore() {
        Map<String, AtomicFile.Content> contents = new TreeMap<>();
        job.reportFiles().keySet().forEach(format -> contents.put(format, in(format)::writeTo));
        contents.remove(HtmlReport.FORMAT);
        if (contents.containsKey(LongReport.OVERVIEW)) {
            contents.put(
                    StoredRendering.OVERVIEW_ROWS,
                    out -> in(LongReport.OVERVIEW).writePage(0, Integer.MAX_VALUE, out));
        }
        return contents;
    }

    Rendering in(String format) {
        if (format.equals(HtmlReport.FORMAT) && job.reportFiles().containsKey(format)) {
            return out -> HtmlReport.write(job, in(HtmlReport.sourceOf(job))::writeTo, Exhibits.NONE, out);
        }
        if (!job.reportFiles().containsKey(format)) {
            throw new NotFoundException("job " + job.id() + " has no report as " + format + "; it has "
                    + String.join(", ", job.reportFiles().keySet()));
        }
        return byFormat.apply(format);
    }
}
