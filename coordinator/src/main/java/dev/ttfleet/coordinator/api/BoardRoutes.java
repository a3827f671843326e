package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.api.Routes.Lane;
import dev.ttfleet.coordinator.engine.Desk;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The fleet's boards, and what an operator may do to one. */
final class BoardRoutes {
    private static final Duration USUAL_RESERVATION = Duration.ofHours(1);
    private static final Duration LONGEST_RESERVATION = Duration.ofDays(7);

    private final Desk desk;
    private final Versions versions;

    BoardRoutes(Desk desk, Versions versions) {
        this.versions = versions;
        this.desk = desk;
    }

    void addTo(Routes routes) {
        routes.get(
                "/boards",
                Role.VIEWER,
                Lane.QUICK,
                (request, caller) -> Reply.json(
                        200, desk.boards().join().stream().map(this::explained).toList()));
        routes.post("/boards/:board/drain", Role.ADMIN, Lane.QUICK, order(board -> desk.drain(board, true)));
        routes.post("/boards/:board/undrain", Role.ADMIN, Lane.QUICK, order(board -> desk.drain(board, false)));
        routes.post("/boards/:board/reset", Role.ADMIN, Lane.QUICK, order(desk::reset));
        routes.post("/boards/:board/reserve", Role.USER, Lane.QUICK, this::reserve);
        routes.post("/boards/:board/release", Role.USER, Lane.QUICK, this::release);
    }

    /** The engine knows only that a host is silent, and not that its agent knocks and is turned away. */
    private Object explained(BoardView board) {
        return versions.refusalOf(board.host())
                .filter(why -> board.state() == BoardView.State.OFFLINE)
                .<Object>map(why -> Json.mapper().<ObjectNode>valueToTree(board).put("reason", why))
                .orElse(board);
    }

    private Reply reserve(Request request, Caller caller) {

        Value body =
                Yaml.readOrEmpty(request.body(Yaml.MAX_BYTES), "reservation").only("duration");
        Duration length = body.optional("duration").map(Value::duration).orElse(USUAL_RESERVATION);
        if (length.compareTo(LONGEST_RESERVATION) > 0) {
            throw new HttpError(
                    400,
                    "a reservation lasts at most " + LONGEST_RESERVATION.toDays()
                            + " days; reserve again to extend it, or drain the board");
        }
        return Reply.json(
                200, desk.reserve(named(request), caller.name(), length).join());
    }

    private Reply release(Request request, Caller caller) {
        return Reply.json(
                200,
                desk.release(named(request), caller.role() == Role.ADMIN ? null : caller.name())
                        .join());
    }

    /** The id in a request's path. Sysfs prints a serial in upper case, and people paste it from there. */
    static String named(Request request) {
        return request.path("board").toLowerCase(Locale.ROOT);
    }

    private static Routes.Route order(Function<String, CompletableFuture<BoardView>> action) {
        return (request, caller) -> Reply.json(200, action.apply(named(request)).join());
    }
}
