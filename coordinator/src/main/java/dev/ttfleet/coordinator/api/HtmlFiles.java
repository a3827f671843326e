package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.engine.Desk;
import dev.ttfleet.coordinator.engine.Rendering;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.web.Exhibits;
import dev.ttfleet.coordinator.web.Highlights;
import dev.ttfleet.coordinator.web.HtmlReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Gathers what goes into a job's HTML report. */
final class HtmlFiles {
    private static final LogText.Style SHORT = new LogText.Style(false, 20_000);

    private final Desk desk;
    private final JobLogs logs;
    private final PointDiffs diffs;

    HtmlFiles(Desk desk, JobLogs logs, PointDiffs diffs) {
        this.desk = desk;
        this.logs = logs;
        this.diffs = diffs;
    }

    Rendering withExhibits(JobStatus job) throws IOException {
        var report = new ByteArrayOutputStream();
        desk.report(job.id(), HtmlReport.sourceOf(job)).join().writeTo(report);
        Exhibits exhibits = exhibits(job, Highlights.in(report.toByteArray()));
        return out -> HtmlReport.write(job, report::writeTo, exhibits, out);
    }

    private Exhibits exhibits(JobStatus status, Highlights highlights) throws IOException {
        String job = status.id();
        var exhibits = new Exhibits(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        Function<String, String> diffOf = diffs.of(status);
        for (String point : highlights.points()) {
            keep(exhibits.unitLogs(), point, () -> text(logs.of(job, Optional.empty(), Optional.of(point), SHORT)));
            keep(exhibits.diffs(), point, () -> diffOf.apply(point));
        }
        for (long attempt : highlights.attempts()) {
            keep(
                    exhibits.attemptLogs(),
                    attempt,
                    () -> text(logs.of(job, Optional.of(attempt), Optional.empty(), SHORT)));
        }
        return exhibits;
    }

    private interface Exhibit {
        String read() throws IOException;
    }

    private static <K> void keep(Map<K, String> kept, K key, Exhibit exhibit) throws IOException {
        try {
            kept.put(key, exhibit.read());
        } catch (HttpError | BadInputException | SourceException e) {
            // A log may be a parent job's, and a tree only on a host that is away. The file then gives the command.
        }
    }

    private static String text(Reply.Body body) throws IOException {
        var out = new ByteArrayOutputStream();
        body.writeTo(out);
        return out.toString(StandardCharsets.UTF_8);
    }
}
