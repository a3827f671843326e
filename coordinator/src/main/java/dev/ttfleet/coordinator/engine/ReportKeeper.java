package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.coordinator.web.HtmlReport;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renders reports away from the deciding thread: keeps each job's files up to date, and stores its final ones. */
final class ReportKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(ReportKeeper.class);
    /** A large job's files are rewritten less often, so that rendering takes at most this fraction of the time. */
    private static final int REST_PER_RENDERING = 20;

    private static final long FAILED = -1;

    private final DecidingThread decider;
    private final Path folder;
    private final Map<String, Written> written = new HashMap<>();

    private record Written(long revision, long notBeforeNanos) {}

    ReportKeeper(DecidingThread decider, Path folder) {
        this.decider = decider;
        this.folder = folder;
    }

    /** Called by one thread, again and again. */
    void refresh() {
        for (JobStatus job :
                decider.call((core, now) -> core.jobs().notClosed(now)).join()) {
            Written last = written.get(job.id());
            if (last == null
                    || (job.state().ended() && last.revision() != FAILED)
                    || (last.revision() != job.revision() && System.nanoTime() - last.notBeforeNanos() >= 0)) {
                rewrite(job);
            }
        }
    }

    private void rewrite(JobStatus listed) {
        String id = listed.id();
        long began = System.nanoTime();
        JobStatus job = listed;
        Map<String, byte[]> gzipped = new TreeMap<>();
        try {
            Jobs.Snapshot snapshot = decider.call((core, now) -> core.jobs().snapshot(id, now))
                    .join()
                    .orElseThrow();
            job = snapshot.status();
            for (Map.Entry<String, String> file : job.reportFiles().entrySet()) {
                if (file.getKey().equals(HtmlReport.FORMAT)) {
                    continue;
                }
                byte[] content = render(snapshot, file.getKey());
                if (job.state().ended()) {
                    gzipped.put(file.getKey(), gzip(content));
                }
                save(folder.resolve(id).resolve(file.getValue()), content);
                String page = job.reportFiles().get(HtmlReport.FORMAT);
                // The page is not stored: made afresh from the JSON, an old job's gets a later release's pictures.
                if (page != null && file.getKey().equals(HtmlReport.SOURCE)) {
                    save(folder.resolve(id).resolve(page), HtmlReport.of(job, content));
                }
            }
        } catch (RuntimeException e) {
            // The job stays open in the store, so the next start tries again from its journal.
            LOG.error("The report of job {} could not be made", id, e);
            written.put(id, new Written(FAILED, System.nanoTime() + TimeUnit.MINUTES.toNanos(1)));
            return;
        }
        if (job.state().ended()) {
            decider.change((core, now) -> core.jobs().close(id, gzipped));
            written.remove(id);
        } else {
            long ended = System.nanoTime();
            written.put(id, new Written(job.revision(), ended + (ended - began) * REST_PER_RENDERING));
        }
    }

    private static void save(Path file, byte[] content) {
        try {
            AtomicFile.write(file, content);
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, e.toString());
        }
    }

    static byte[] render(Jobs.Snapshot snapshot, String format) {
        var bytes = new ByteArrayOutputStream();
        try (Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8))) {
            snapshot.report().write(format, snapshot.status(), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] content) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static byte[] gunzip(byte[] content) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(content))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
