package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.coordinator.access.Caller;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The table of routes. None can be added under {@code /api} without the role that it needs. */
final class Routes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

    private final Router router;
    private final Connections connections;
    private final Map<String, Optional<Role>> table = new TreeMap<>();
    private final Gate gate;
    private final Workers workers = new Workers();

    /** Each has its own threads, so that slow clones never hold up a status or a cancel. */
    enum Lane {
        QUICK(16),
        /** May wait for a git remote. */
        SOURCES(16),
        /** Sends as much as a client cares to read. */
        DOWNLOADS(32),
        /** Makes a pack for an agent. */
        PACKS(16),
        /** May wait for a git remote, for an agent. */
        SUBMODULES(16),
        /** Waits for a host that may not answer. */
        DIALS(4),
        /** Needs no token, so it must not crowd out the others. */
        OPEN(2);

        final int threads;

        Lane(int threads) {
            this.threads = threads;
        }
    }

    interface Route {
        Reply answer(Request request, Caller caller) throws IOException;
    }

    Routes(Vertx vertx, Gate gate, Connections connections) {
        this.connections = connections;
        this.router = Router.router(vertx);
        this.gate = gate;
        open("/healthz", Reply.json(200, Map.of("status", "ok")));
        refuse(400, routed -> "the URL is not properly encoded");
        refuse(404, routed -> routed.request().path() + " is not a route; the API is under /api/v1");
        refuse(
                405,
                routed -> routed.request().path() + " does not take "
                        + routed.request().method());
        router.errorHandler(
                500,
                routed -> fail(
                        routed.response(),
                        HttpError.of(routed.failure(), routed.request().path())));
    }

    Router router() {
        return router;
    }

    /** Each route, as in "GET /api/v1/jobs/:job", with the role that it needs. */
    Map<String, Optional<Role>> table() {
        return Collections.unmodifiableMap(table);
    }

    private io.vertx.ext.web.Route register(HttpMethod method, String path, Optional<Role> role) {
        table.put(method + " " + path, role);
        return router.route(method, path);
    }

    /** A fixed reply outside the API, for anyone. */
    void open(String path, Reply reply) {
        register(HttpMethod.GET, path, Optional.empty()).handler(routed -> send(routed.response(), reply));
    }

    void get(String path, Role role, Lane lane, Route route) {
        add(HttpMethod.GET, path, role, lane, route);
    }

    void post(String path, Role role, Lane lane, Route route) {
        add(HttpMethod.POST, path, role, lane, route);
    }

    void delete(String path, Role role, Route route) {
        add(HttpMethod.DELETE, path, role, Lane.QUICK, route);
    }

    /** A route outside {@code /api} that needs no token and may block. */
    void open(String path, Supplier<Reply> route) {
        register(HttpMethod.GET, path, Optional.empty()).handler(routed -> {
            // A connection with no token is soon closed, which could cut a later reply on it short.
            HttpServerResponse response = routed.response().putHeader("Connection", "close");
            try {
                workers.run(Lane.OPEN, () -> {
                    try {
                        send(response, route.get());
                    } catch (RuntimeException e) {
                        fail(response, HttpError.of(e, "GET " + path));
                    }
                });
            } catch (HttpError e) {
                fail(response, e);
            }
        });
    }

    private void add(HttpMethod method, String path, Role role, Lane lane, Route route) {
        register(method, "/api/v1" + path, Optional.of(role)).handler(routed -> {
            var request = new Request(routed);
            HttpServerResponse response = routed.response();
            HttpConnection connection = routed.request().connection();
            try {
                Caller caller = gate.admit(request, role);
                hand(lane, connection, () -> answer(route, request, caller, response));
            } catch (HttpError e) {
                fail(response, e);
                request.dropRest();
            }
        });
    }

    private void hand(Lane lane, HttpConnection connection, Runnable answer) {
        connections.began(connection);
        try {
            workers.run(lane, () -> {
                try {
                    answer.run();
                } finally {
                    connections.ended(connection);
                }
            });
        } catch (HttpError e) {
            connections.ended(connection);
            throw e;
        }
    }

    private static void answer(Route route, Request request, Caller caller, HttpServerResponse response) {
        try {
            route.answer(request, caller).sendTo(response);
        } catch (Reply.ClientGoneException e) {
            response.reset();
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
            fail(response, HttpError.of(e, request.toString()));
        } finally {
            request.dropRest();
        }
    }

    private void refuse(int status, Function<RoutingContext, String> why) {
        router.errorHandler(status, routed -> fail(routed.response(), new HttpError(status, why.apply(routed))));
    }

    /** Once a body has begun, only a broken connection can tell the client that it is not whole. */
    static void fail(HttpServerResponse response, HttpError error) {
        if (response.headWritten()) {
            response.reset();
        } else {
            send(response, Reply.error(error));
        }
    }

    private static void send(HttpServerResponse response, Reply reply) {
        try {
            reply.sendTo(response);
        } catch (IOException e) {
            LOG.debug("A client left before its reply", e);
        }
    }

    @Override
    public void close() {
        workers.close();
    }
}
