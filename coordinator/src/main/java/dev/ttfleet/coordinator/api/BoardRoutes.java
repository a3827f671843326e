package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.engine.BoardService;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Locale;

/** The fleet's boards, and what an operator may do to one. */
final class BoardRoutes {
    private static final Duration USUAL_RESERVATION = Duration.ofHours(1);
    private static final Duration LONGEST_RESERVATION = Duration.ofDays(7);

    private final BoardService engine;
    private final Versions versions;

    BoardRoutes(BoardService engine, Versions versions) {
        this.versions = versions;
        this.engine = engine;
    }

    void addTo(Routes routes) {
        routes.get(
                "/boards",
                Role.VIEWER,
                request -> request.onLoop(engine.boards())
                        .map(boards -> Reply.json(
                                200, boards.stream().map(this::explained).toList())));
        routes.get("/hosts", Role.VIEWER, request -> request.json(engine.hosts()));
        routes.post("/boards/:board/drain", Role.ADMIN, request -> request.json(engine.drain(named(request), true)));
        routes.post("/boards/:board/undrain", Role.ADMIN, request -> request.json(engine.drain(named(request), false)));
        routes.post("/boards/:board/reset", Role.ADMIN, request -> request.json(engine.reset(named(request))));
        routes.post("/boards/:board/reserve", Role.USER, this::reserve);
        routes.post("/boards/:board/release", Role.USER, this::release);
    }

    /** The engine knows only that a host is silent, and not that its agent knocks and is turned away. */
    private Object explained(BoardView board) {
        return versions.refusalOf(board.host())
                .filter(why -> board.state() == BoardView.State.OFFLINE)
                .<Object>map(why -> Json.mapper().<ObjectNode>valueToTree(board).put("reason", why))
                .orElse(board);
    }

    private Future<Reply> reserve(Request request) {

        Value body = Yaml.readOrEmpty(request.body(), "reservation").only("duration");
        Duration length = body.optional("duration").map(Value::duration).orElse(USUAL_RESERVATION);
        if (length.compareTo(LONGEST_RESERVATION) > 0) {
            throw new HttpError(
                    400,
                    "a reservation lasts at most " + LONGEST_RESERVATION.toDays()
                            + " days; reserve again to extend it, or drain the board");
        }
        return request.json(engine.reserve(named(request), request.caller().name(), length));
    }

    private Future<Reply> release(Request request) {
        Caller caller = request.caller();
        return request.json(engine.release(named(request), caller.role() == Role.ADMIN ? null : caller.name()));
    }

    /** The id in a request's path. Sysfs prints a serial in upper case, and people paste it from there. */
    static String named(Request request) {
        return request.path("board").toLowerCase(Locale.ROOT);
    }
}
