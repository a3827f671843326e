package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.engine.BoardService;
import dev.ttfleet.coordinator.engine.JobService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The logs of a job or a board, one after another as plain text. */
final class LogRoutes {
    private final JobService engine;
    private final BoardService boards;
    private final Path logs;

    LogRoutes(JobService engine, BoardService boards, Path logs) {
        this.engine = engine;
        this.boards = boards;
        this.logs = logs;
    }

    void addTo(Routes routes) {
        routes.get("/jobs/:job/logs", Role.VIEWER, BlockingRoutes.ownThread(this::ofJob));
        routes.get("/jobs/:job/log-parts", Role.VIEWER, BlockingRoutes.ownThread(this::parts));
        routes.get("/boards/:board/logs", Role.VIEWER, BlockingRoutes.ownThread(this::ofBoard));
    }

    private Reply ofJob(Request request) throws IOException {
        LogText.Style style = style(request);
        Optional<Long> number = request.number("attempt", 1, Long.MAX_VALUE);
        Optional<String> unit = request.query("unit");
        String job = JobRoutes.named(engine, request).id();
        Optional<Long> from = request.number("from", 0, Long.MAX_VALUE);
        Optional<Long> to = request.number("to", 0, Long.MAX_VALUE);
        var found = new JobLogs(engine, logs);
        if (from.isEmpty() && to.isEmpty()) {
            return Reply.stream(Reply.TEXT, found.of(job, number, unit, style));
        }
        AttemptView attempt = number.flatMap(it -> AttemptRoutes.find(engine, job, it))
                .orElseThrow(() -> new HttpError(400, "from and to need one of the job's attempts"));
        return Reply.stream(Reply.TEXT, found.between(attempt.id(), from.orElse(0L), to.orElse(Long.MAX_VALUE), style));
    }

    private Reply parts(Request request) throws IOException {
        return Reply.json(
                200,
                new JobLogs(engine, logs)
                        .parts(
                                JobRoutes.named(engine, request).id(),
                                request.number("attempt", 1, Long.MAX_VALUE),
                                request.query("unit")));
    }

    private Reply ofBoard(Request request) throws IOException {
        LogText.Style style = style(request);
        String board = BoardRoutes.named(request);
        Path folder = logs.resolve(LogId.folderOfBoard(board.matches("[a-z0-9][a-z0-9/_-]{0,150}") ? board : "-"));
        if (!Files.isDirectory(folder)
                && boards.boards().join().stream().noneMatch(it -> it.id().equals(board))) {
            throw new HttpError(404, "there is no board " + board + "; ttfleet boards lists them");
        }
        List<Path> resets = Folders.children(folder);
        return Reply.stream(Reply.TEXT, out -> {
            var text = new LogText(out, style);
            for (Path reset : resets) {
                text.append(
                        "reset of board " + board + " at " + JobLogs.stem(reset).replaceFirst("_", " after attempt "),
                        reset);
            }
        });
    }

    private static LogText.Style style(Request request) {
        return new LogText.Style(
                request.flag("timestamps"),
                request.number("max_bytes", 1000, Long.MAX_VALUE).orElse(Long.MAX_VALUE));
    }
}
