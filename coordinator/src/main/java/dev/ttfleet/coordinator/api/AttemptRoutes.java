package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.Artefact;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.engine.JobService;
import dev.ttfleet.coordinator.store.ArtefactStore;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;

/** What one attempt left on the coordinator's disk: its log as it grows, and its artefacts. */
final class AttemptRoutes {

    private final JobService engine;
    private final Path logs;
    private final ArtefactStore artefactStore;

    AttemptRoutes(JobService engine, Path logs) {
        this.engine = engine;
        this.logs = logs;
        this.artefactStore = new ArtefactStore(logs, ArtefactStore.MAX_JOB_BYTES);
    }

    void addTo(Routes routes) {
        routes.get("/jobs/:job/attempts/:attempt/log", Role.VIEWER, BlockingRoutes.ownThread(this::log));
        routes.get("/jobs/:job/attempts/:attempt/artefact", Role.VIEWER, BlockingRoutes.brief(this::artefact));
        routes.get("/jobs/:job/artefacts", Role.VIEWER, BlockingRoutes.brief(this::list));
        routes.upload("/agent/artefacts/:job/:attempt", Role.AGENT, this::receive);
    }

    private Reply log(Request request) {
        long offset = request.number("offset", 0, Long.MAX_VALUE).orElse(0L);
        String job = JobRoutes.named(engine, request).id();
        Path file = logs.resolve(LogId.ofAttempt(attempt(job, request).id()).path());
        return Reply.stream(Reply.TEXT, out -> {
            if (Files.exists(file)) {
                try (FileChannel channel = FileChannel.open(file)) {
                    Channels.newInputStream(channel.position(Math.min(offset, channel.size())))
                            .transferTo(out);
                }
            }
        });
    }

    private Reply artefact(Request request) {
        String job = JobRoutes.named(engine, request).id();
        String path = request.required("path");
        Path file = artefactStore
                .find(job, attempt(job, request).number(), path)
                .orElseThrow(() -> new HttpError(404, "that attempt of job " + job + " has no artefact " + path));
        return Reply.file(file);
    }

    private Reply list(Request request) throws IOException {
        String job = JobRoutes.named(engine, request).id();
        var all = new ArrayList<Artefact>();
        for (long number : artefactStore.attempts(job)) {
            AttemptView attempt = find(engine, job, number).orElse(null);
            // A restored folder can hold the files of attempts that came after its database was copied.
            if (attempt != null) {
                artefactStore
                        .sizes(job, number)
                        .forEach((path, bytes) -> all.add(
                                new Artefact(number, String.valueOf(attempt.unit()), attempt.counted(), path, bytes)));
            }
        }
        return Reply.json(200, all);
    }

    private Future<Reply> receive(Request request) {
        String path = request.required("path");
        return BlockingRoutes.withFile(
                request, () -> artefactStore.newDraft(request.declaredLength()), Artefact.MAX_ATTEMPT_BYTES, draft -> {
                    String job = JobRoutes.named(engine, request).id();
                    artefactStore.put(job, attempt(job, request).number(), path, draft);
                    return Reply.json(201, Map.of("path", path));
                });
    }

    private AttemptView attempt(String job, Request request) {
        String typed = request.path("attempt");
        long number = typed.matches("[1-9]\\d{0,17}") ? Long.parseLong(typed) : Long.MAX_VALUE;
        return find(engine, job, number)
                .orElseThrow(() -> new HttpError(404, "job " + job + " has no attempt " + typed));
    }

    /** Numbers have gaps, so the next one after {@code number - 1} may be another. */
    static Optional<AttemptView> find(JobService engine, String job, long number) {
        return engine.attempts(job, number - 1, 1).join().stream()
                .filter(attempt -> attempt.number() == number)
                .findFirst();
    }
}
