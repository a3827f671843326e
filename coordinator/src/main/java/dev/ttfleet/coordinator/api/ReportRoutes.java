package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.engine.JobService;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.job.Highlights;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.report.HtmlReport;
import dev.ttfleet.coordinator.report.PanelData;
import dev.ttfleet.coordinator.report.ReportFiles;
import dev.ttfleet.coordinator.store.DataLayout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** A job's reports, and what is made of its results: follow-ups, exports and diffs. */
final class ReportRoutes {
    private static final LogText.Style EXHIBITED = new LogText.Style(false, 20_000);

    private final JobService jobs;
    private final JobKinds kinds;
    private final Intake intake;
    private final ReportFiles files;
    private final JobLogs logs;

    ReportRoutes(JobService jobs, JobKinds kinds, Sources sources, DataLayout data) {
        this.jobs = jobs;
        this.kinds = kinds;
        this.intake = new Intake(kinds, sources, false);
        this.files = new ReportFiles(data);
        this.logs = new JobLogs(jobs, data.logs());
    }

    void addTo(Routes routes) {
        routes.get("/jobs/:job/report", Role.VIEWER, BlockingRoutes.ownThread(this::report));
        routes.get(
                "/jobs/:job/diff",
                Role.VIEWER,
                BlockingRoutes.ownThread(request -> Reply.json(
                        200, Map.of("diff", diff(JobRoutes.named(jobs, request).id(), request.required("point"))))));
        routes.post("/jobs/:job/follow-ups/:action", Role.USER, BlockingRoutes.ownThread(this::followUp));
        routes.get("/jobs/:job/file", Role.USER, BlockingRoutes.ownThread(this::file));
        routes.post("/jobs/:job/export", Role.VIEWER, BlockingRoutes.ownThread(this::export));
    }

    private Reply report(Request request) throws IOException {
        String format = request.query("format").orElse(Report.JSON).toLowerCase(Locale.ROOT);
        Optional<Long> limit = request.number("limit", 1, Integer.MAX_VALUE);
        Optional<Long> after = request.number("after", 0, Integer.MAX_VALUE);
        boolean paged = limit.isPresent() || after.isPresent();
        if (paged && !contentType(format).equals(Reply.JSON)) {
            throw new HttpError(400, "limit and after page only the json and overview formats, not " + format);
        }
        JobService.Snapshot now =
                jobs.snapshot(JobRoutes.named(jobs, request).id()).join();
        return Reply.stream(contentType(format), out -> {
            if (paged) {
                files.writePage(
                        now.job(), now.report(), format, after.orElse(0L), limit.orElse((long) Integer.MAX_VALUE), out);
            } else if (format.equals(Report.HTML) && now.job().state().ended()) {
                writeWithExhibits(now, out);
            } else {
                // A running job's HTML has no exhibits, since a client may ask for it every few seconds.
                files.write(now.job(), now.report(), format, out);
            }
        });
    }

    private static String contentType(String format) {
        return switch (format) {
            case "json", "overview" -> Reply.JSON;
            case "md" -> "text/markdown; charset=utf-8";
            case "csv" -> "text/csv; charset=utf-8";
            case "html" -> "text/html; charset=utf-8";
            case "junit" -> "application/xml";
            default -> Reply.TEXT;
        };
    }

    private void writeWithExhibits(JobService.Snapshot now, OutputStream out) throws IOException {
        String job = now.job().id();
        var report = new ByteArrayOutputStream();
        files.write(now.job(), now.report(), HtmlReport.sourceOf(now.job()), report);
        Highlights highlights =
                kinds.find(now.job().kind()).orElseThrow().highlights(Json.read(report.toByteArray(), JsonNode.class));
        var exhibits = new PanelData(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        for (String point : highlights.points()) {
            exhibit(
                    exhibits.unitLogs(),
                    point,
                    text -> logs.leadingWithFailure(job, point, EXHIBITED).writeTo(text));
            exhibit(exhibits.diffs(), point, text -> text.write(diff(job, point).getBytes(StandardCharsets.UTF_8)));
        }
        for (long attempt : highlights.attempts()) {
            exhibit(
                    exhibits.attemptLogs(),
                    attempt,
                    text -> logs.of(job, Optional.of(attempt), Optional.empty(), EXHIBITED)
                            .writeTo(text));
        }
        HtmlReport.write(now.job(), report::writeTo, exhibits, out);
    }

    private static <K> void exhibit(Map<K, String> kept, K key, Reply.Body content) throws IOException {
        var text = new ByteArrayOutputStream();
        try {
            content.writeTo(text);
            kept.put(key, text.toString(StandardCharsets.UTF_8));
        } catch (HttpError | BadInputException | SourceException e) {
            // A tree may be only on a host that is away. The file then gives the command.
        }
    }

    private String diff(String job, String point) {
        JobService.Stored stored = jobs.stored(job).join();
        return intake.diff(stored.order(), results(job, stored), point);
    }

    private Reply followUp(Request request) {
        String job = JobRoutes.named(jobs, request).id();
        JobService.Stored parent = jobs.stored(job).join();
        return JobRoutes.created(
                jobs,
                request,
                intake.followUp(
                        job,
                        parent.order(),
                        results(job, parent),
                        request.path("action"),
                        request.body(),
                        request.caller().name()));
    }

    private Reply export(Request request) {
        JobStatus job = JobRoutes.named(jobs, request);
        JobService.Stored stored = jobs.stored(job.id()).join();
        FollowUps.Audience audience =
                wroteItsVariables(request.caller(), job) ? FollowUps.Audience.OWNER : FollowUps.Audience.OTHERS;
        return Reply.json(
                200,
                Map.of("files", intake.export(stored.order(), results(job.id(), stored), request.body(), audience)));
    }

    private Reply file(Request request) {
        JobStatus job = JobRoutes.named(jobs, request);
        if (!wroteItsVariables(request.caller(), job)) {
            throw new HttpError(403, "a job's file may hold secrets, so only its writer or an admin can read it");
        }
        JobOrder order = jobs.stored(job.id()).join().order();
        return Reply.json(
                200,
                Map.of("text", order.file(), "parameters", Objects.requireNonNullElse(order.parameters(), Map.of())));
    }

    /** A follow-up has the variables of the job that it goes back to. */
    private boolean wroteItsVariables(Caller caller, JobStatus job) {
        return job.parent() == null
                ? JobRoutes.owns(caller, job)
                : jobs.job(job.parent())
                        .thenApply(Optional::of)
                        .exceptionally(deleted -> Optional.empty())
                        .join()
                        .map(parent -> wroteItsVariables(caller, parent))
                        .orElse(caller.role() == Role.ADMIN);
    }

    private FollowUps.Results results(String job, JobService.Stored stored) {
        return new FollowUps.Results(stored.seed(), stored.answers(), () -> {
            JobService.Snapshot now = jobs.snapshot(job).join();
            try {
                return files.open(now.job(), now.report(), Report.JSON);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
