package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.engine.JobService;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.SentSources;
import dev.ttfleet.coordinator.store.JobSearch;
import io.vertx.core.Future;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Submitting, watching and steering jobs. */
final class JobRoutes {
    private static final int MAX_LIMIT = 10_000;
    private static final int MINUTES_A_DAY = 1440;
    private static final List<String> SUBMISSION = List.of("file", "base", "sent", "ttsim");

    private final JobService engine;
    private final JobKinds kinds;
    private final GitSources sources;

    JobRoutes(JobService engine, JobKinds kinds, GitSources sources) {
        this.engine = engine;
        this.kinds = kinds;
        this.sources = sources;
    }

    void addTo(Routes routes) {
        routes.post("/jobs", Role.USER, BlockingRoutes.ownThread(this::submit));
        routes.get("/jobs", Role.VIEWER, this::list);
        routes.get("/jobs/:job", Role.VIEWER, request -> request.json(find(engine, request)));

        routes.get("/jobs/:job/attempts", Role.VIEWER, this::attempts);
        routes.get(
                "/jobs/:job/failed-builds",
                Role.VIEWER,
                request -> request.json(find(engine, request).thenCompose(job -> engine.failedBuilds(job.id(), 100))));
        routes.post("/jobs/:job/cancel", Role.USER, steer(engine::cancel));
        routes.post("/jobs/:job/pause", Role.USER, steer(engine::pause));
        routes.post("/jobs/:job/resume", Role.USER, steer(engine::resume));
    }

    /** The job that a request's path names, by its id or as {@code last}. */
    static CompletableFuture<JobStatus> find(JobService engine, Request request) {
        String id = request.path("job");
        return id.equals("last") ? engine.lastJobOf(request.caller().name()).thenCompose(engine::job) : engine.job(id);
    }

    /** The same, for a worker. */
    static JobStatus named(JobService engine, Request request) {
        return find(engine, request).join();
    }

    private Future<Reply> list(Request request) {
        String words = request.query("q").orElse("");
        Optional<String> parent = request.query("parent");
        if (!words.isBlank() || parent.isPresent()) {
            int offset = request.number("utc_offset", -MINUTES_A_DAY, MINUTES_A_DAY)
                    .orElse(0L)
                    .intValue();
            boolean open = request.flag("open");
            return request.json(engine.search(JobSearch.of(words, offset, parent.orElse(null)), limit(request, 50))
                    .thenApply(jobs -> jobs.stream()
                            .filter(it -> !open || !it.state().ended())
                            .toList()));
        }
        if (!request.flag("open")) {
            return request.json(engine.jobs(limit(request, 50)));
        }
        int limit = limit(request, MAX_LIMIT);
        return request.json(
                engine.openJobs().thenApply(jobs -> jobs.stream().limit(limit).toList()));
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
        var parameters = new TreeMap<String, String>();
        SUBMISSION.forEach(name -> request.query(name).ifPresent(it -> parameters.put(name, Credentials.strip(it))));
        return dryRun
                ? Reply.json(200, intake.dryRun(file, fileName))
                : created(
                        engine,
                        request,
                        intake.order(file, fileName, request.caller().name()).submittedWith(parameters));
    }

    static boolean owns(Caller caller, JobStatus job) {
        return caller.role() == Role.ADMIN
                || (caller.role() == Role.USER && caller.name().equals(job.user()));
    }

    static Reply created(JobService engine, Request request, JobOrder order) {
        // Nobody would know of a job whose client has given up.
        request.requireClient();
        JobStatus job = engine.submit(order).join();
        return response -> Reply.json(201, job).sendTo(response.putHeader("Location", "/api/v1/jobs/" + job.id()));
    }

    private Routes.Route steer(Function<String, CompletableFuture<JobStatus>> action) {
        return request -> request.onLoop(find(engine, request)).compose(job -> {
            if (!owns(request.caller(), job)) {
                throw new HttpError(403, "job " + job.id() + " belongs to " + job.user() + "; ask them or an admin");
            }
            return request.json(action.apply(job.id()));
        });
    }

    private Future<Reply> attempts(Request request) {
        long after = request.number("after", 0, Long.MAX_VALUE).orElse(0L);
        int limit = limit(request, 1000);
        return request.json(find(engine, request).thenCompose(job -> engine.attempts(job.id(), after, limit)));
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
