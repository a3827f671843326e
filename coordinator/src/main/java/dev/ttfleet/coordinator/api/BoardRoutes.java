package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.coordinator.api.Routes.Lane;
import dev.ttfleet.coordinator.engine.Desk;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The fleet's boards, and what an operator may do to one. */
final class BoardRoutes {
    private final Desk desk;

    BoardRoutes(Desk desk) {
        this.desk = desk;
    }

    void addTo(Routes routes) {
        routes.get(
                "/boards",
                Role.VIEWER,
                Lane.QUICK,
                (request, caller) -> Reply.json(200, desk.boards().join()));
        routes.post("/boards/:board/drain", Role.ADMIN, Lane.QUICK, order(board -> desk.drain(board, true)));
        routes.post("/boards/:board/undrain", Role.ADMIN, Lane.QUICK, order(board -> desk.drain(board, false)));
        routes.post("/boards/:board/reset", Role.ADMIN, Lane.QUICK, order(desk::reset));
    }

    /** The id in a request's path. Sysfs prints a serial in upper case, and people paste it from there. */
    static String named(Request request) {
        return request.path("board").toLowerCase(Locale.ROOT);
    }

    private static Routes.Route order(Function<String, CompletableFuture<BoardView>> action) {
        return (request, caller) -> Reply.json(200, action.apply(named(request)).join());
    }
}
