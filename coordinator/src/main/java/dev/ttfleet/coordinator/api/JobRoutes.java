package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.api.Routes.Lane;
import dev.ttfleet.coordinator.engine.Desk;
import dev.ttfleet.coordinator.engine.Rendering;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.SentSources;
import dev.ttfleet.coordinator.web.HtmlReport;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Submitting, watching and steering jobs. */
final class JobRoutes {
    private static final int MAX_LIMIT = 10_000;

    private final Desk desk;
    private final JobKinds kinds;
    private final GitSources sources;
    private final PointDiffs diffs;
    private final HtmlFiles html;

    JobRoutes(Desk desk, JobKinds kinds, GitSources sources, Path logs) {
        this.desk = desk;
        this.kinds = kinds;
        this.sources = sources;
        this.diffs = new PointDiffs(desk, new Intake(kinds, sources));
        this.html = new HtmlFiles(desk, new JobLogs(desk, logs), diffs);
    }

    void addTo(Routes routes) {
        routes.post("/jobs", Role.USER, Lane.SOURCES, this::submit);
        routes.get("/jobs", Role.VIEWER, Lane.QUICK, this::list);
        routes.get(
                "/jobs/:job",
                Role.VIEWER,
                Lane.QUICK,
                (request, caller) -> Reply.json(200, named(desk, request, caller)));
        routes.get("/jobs/:job/report", Role.VIEWER, Lane.DOWNLOADS, this::report);
        routes.get("/jobs/:job/attempts", Role.VIEWER, Lane.QUICK, this::attempts);
        routes.post("/jobs/:job/cancel", Role.USER, Lane.QUICK, steer(desk::cancel));
        routes.post("/jobs/:job/pause", Role.USER, Lane.QUICK, steer(desk::pause));
        routes.post("/jobs/:job/resume", Role.USER, Lane.QUICK, steer(desk::resume));
        routes.post("/jobs/:job/follow-ups/:action", Role.USER, Lane.SOURCES, this::followUp);
        routes.post("/jobs/:job/export", Role.VIEWER, Lane.SOURCES, this::export);
        diffs.addTo(routes);
    }

    /** The job that a request's path names, by its id or as {@code last}. */
    static JobStatus named(Desk desk, Request request, Caller caller) {
        String id = request.path("job");
        return desk.job(id.equals("last") ? desk.lastJobOf(caller.name()).join() : id)
                .join();
    }

    private Reply list(Request request, Caller caller) {
        List<JobStatus> jobs = request.flag("open")
                ? desk.openJobs().join().stream()
                        .limit(limit(request, MAX_LIMIT))
                        .toList()
                : desk.jobs(limit(request, 50)).join();
        return Reply.json(200, jobs);
    }

    private Reply submit(Request request, Caller caller) {
        request.onlyQueries("dry_run", "file", "base", "sent", "ttsim");
        boolean dryRun = request.flag("dry_run");
        String fileName = request.query("file")
                .map(it -> it.replaceAll("\\p{Cntrl}", "?"))
                .orElse(Intake.UNNAMED);
        Sources named =
                request.query("base").map(it -> sources.relativeTo(folder(it))).orElse(sources);
        var intake = new Intake(
                kinds,
                request.query("sent")
                        .<Sources>map(it -> new SentSources(named, UploadRoutes.sent(it)))
                        .orElse(named),
                request.flag("ttsim"));
        byte[] file = request.body(Yaml.MAX_BYTES);
        return dryRun
                ? Reply.json(200, intake.dryRun(file, fileName))
                : created(intake.order(file, fileName, caller.name()));
    }

    private Reply followUp(Request request, Caller caller) {
        byte[] options = request.body(Yaml.MAX_BYTES);
        String id = named(desk, request, caller).id();
        Desk.Recalled parent = desk.recall(id).join();
        return created(new Intake(kinds, sources)
                .followUp(id, parent.order(), parent.planner(), request.path("action"), options, caller.name()));
    }

    private Reply export(Request request, Caller caller) {
        byte[] options = request.body(Yaml.MAX_BYTES);
        Desk.Recalled job = desk.recall(named(desk, request, caller).id()).join();
        return Reply.json(200, Map.of("files", new Intake(kinds, sources).export(job.order(), job.planner(), options)));
    }

    private Reply created(JobOrder order) {
        JobStatus job = desk.submit(order).join();
        return response -> Reply.json(201, job).sendTo(response.putHeader("Location", "/api/v1/jobs/" + job.id()));
    }

    private Routes.Route steer(Function<String, CompletableFuture<JobStatus>> action) {
        return (request, caller) -> {
            JobStatus job = named(desk, request, caller);
            if (caller.role() != Role.ADMIN && !caller.name().equals(job.user())) {
                throw new HttpError(403, "job " + job.id() + " belongs to " + job.user() + "; ask them or an admin");
            }
            return Reply.json(200, action.apply(job.id()).join());
        };
    }

    private Reply attempts(Request request, Caller caller) {
        long after = request.number("after", 0, Long.MAX_VALUE).orElse(0L);
        return Reply.json(
                200,
                desk.attempts(named(desk, request, caller).id(), after, limit(request, 1000))
                        .join());
    }

    private Reply report(Request request, Caller caller) throws IOException {
        String format = request.query("format").orElse("json").toLowerCase(Locale.ROOT);
        Optional<Long> limit = request.number("limit", 1, Integer.MAX_VALUE);
        Optional<Long> after = request.number("after", 0, Integer.MAX_VALUE);
        boolean paged = limit.isPresent() || after.isPresent();
        if (paged && !contentType(format).equals(Reply.JSON)) {
            throw new HttpError(400, "limit and after page only the json and overview formats, not " + format);
        }
        JobStatus job = named(desk, request, caller);
        // A running job's file has no exhibits, since a client may ask for it every few seconds.
        Rendering report = format.equals(HtmlReport.FORMAT) && job.state().ended()
                ? html.withExhibits(job)
                : desk.report(job.id(), format).join();
        return Reply.stream(
                contentType(format),
                paged
                        ? out -> report.writePage(after.orElse(0L), limit.orElse((long) Integer.MAX_VALUE), out)
                        : report::writeTo);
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

    private static int limit(Request request, int byDefault) {
        return request.number("limit", 1, MAX_LIMIT).map(Long::intValue).orElse(byDefault);
    }

    private static Path folder(String base) {
        if (!base.startsWith("/")) {
            throw new HttpError(400, "base must be an absolute path, not " + base);
        }
        try {
            return Path.of(base);
        } catch (InvalidPathException e) {
            throw new HttpError(400, "base is not a path on the coordinator: " + e.getReason());
        }
    }
}
