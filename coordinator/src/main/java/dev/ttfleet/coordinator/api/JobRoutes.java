package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.engine.Desk;
import dev.ttfleet.coordinator.engine.Rendering;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.SentSources;
import dev.ttfleet.coordinator.web.HtmlReport;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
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
        routes.post("/jobs", Role.USER, Workers.ownThread(this::submit));
        routes.get("/jobs", Role.VIEWER, this::list);
        routes.get("/jobs/:job", Role.VIEWER, request -> request.json(find(desk, request)));
        routes.get("/jobs/:job/report", Role.VIEWER, Workers.ownThread(this::report));
        routes.get("/jobs/:job/attempts", Role.VIEWER, this::attempts);
        routes.post("/jobs/:job/cancel", Role.USER, steer(desk::cancel));
        routes.post("/jobs/:job/pause", Role.USER, steer(desk::pause));
        routes.post("/jobs/:job/resume", Role.USER, steer(desk::resume));
        routes.post("/jobs/:job/follow-ups/:action", Role.USER, Workers.ownThread(this::followUp));
        routes.post("/jobs/:job/export", Role.VIEWER, Workers.ownThread(this::export));
        diffs.addTo(routes);
    }

    /** The job that a request's path names, by its id or as {@code last}. */
    static CompletableFuture<JobStatus> find(Desk desk, Request request) {
        String id = request.path("job");
        return id.equals("last") ? desk.lastJobOf(request.caller().name()).thenCompose(desk::job) : desk.job(id);
    }

    /** The same, for a worker. */
    static JobStatus named(Desk desk, Request request) {
        return find(desk, request).join();
    }

    private Future<Reply> list(Request request) {
        if (!request.flag("open")) {
            return request.json(desk.jobs(limit(request, 50)));
        }
        int limit = limit(request, MAX_LIMIT);
        return request.json(
                desk.openJobs().thenApply(jobs -> jobs.stream().limit(limit).toList()));
    }

    private Reply submit(Request request) {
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
        byte[] file = request.body();
        return dryRun
                ? Reply.json(200, intake.dryRun(file, fileName))
                : created(request, intake.order(file, fileName, request.caller().name()));
    }

    private Reply followUp(Request request) {
        byte[] options = request.body();
        String id = named(desk, request).id();
        Desk.Recalled parent = desk.recall(id).join();
        return created(
                request,
                new Intake(kinds, sources)
                        .followUp(
                                id,
                                parent.order(),
                                parent.planner(),
                                request.path("action"),
                                options,
                                request.caller().name()));
    }

    private Reply export(Request request) {
        JobStatus status = named(desk, request);
        Desk.Recalled job = desk.recall(status.id()).join();
        JobKind.Audience audience = owns(request.caller(), status) ? JobKind.Audience.OWNER : JobKind.Audience.OTHERS;
        return Reply.json(
                200,
                Map.of(
                        "files",
                        new Intake(kinds, sources).export(job.order(), job.planner(), request.body(), audience)));
    }

    private static boolean owns(Caller caller, JobStatus job) {
        return caller.role() == Role.ADMIN
                || (caller.role() == Role.USER && caller.name().equals(job.user()));
    }

    private Reply created(Request request, JobOrder order) {
        // Nobody would know of a job whose client has given up.
        request.requireClient();
        JobStatus job = desk.submit(order).join();
        return response -> Reply.json(201, job).sendTo(response.putHeader("Location", "/api/v1/jobs/" + job.id()));
    }

    private Routes.Route steer(Function<String, CompletableFuture<JobStatus>> action) {
        return request -> request.onLoop(find(desk, request)).compose(job -> {
            if (!owns(request.caller(), job)) {
                throw new HttpError(403, "job " + job.id() + " belongs to " + job.user() + "; ask them or an admin");
            }
            return request.json(action.apply(job.id()));
        });
    }

    private Future<Reply> attempts(Request request) {
        long after = request.number("after", 0, Long.MAX_VALUE).orElse(0L);
        int limit = limit(request, 1000);
        return request.json(find(desk, request).thenCompose(job -> desk.attempts(job.id(), after, limit)));
    }

    private Reply report(Request request) throws IOException {
        String format = request.query("format").orElse("json").toLowerCase(Locale.ROOT);
        Optional<Long> limit = request.number("limit", 1, Integer.MAX_VALUE);
        Optional<Long> after = request.number("after", 0, Integer.MAX_VALUE);
        boolean paged = limit.isPresent() || after.isPresent();
        if (paged && !contentType(format).equals(Reply.JSON)) {
            throw new HttpError(400, "limit and after page only the json and overview formats, not " + format);
        }
        JobStatus job = named(desk, request);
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
