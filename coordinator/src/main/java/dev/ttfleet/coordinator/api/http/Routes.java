package dev.ttfleet.coordinator.api.http;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.yaml.Yaml;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The table of routes. None can be added under {@code /api} without the role that it needs. */
public final class Routes {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
    private static final String REQUEST = "request";

    private final Router router;
    private final Connections connections;
    private final Map<String, Optional<Role>> table = new TreeMap<>();
    private final TokenCheck gate;

    /** Runs on the event loop. {@link BlockingRoutes} makes one of code that blocks. */
    public interface Route {
        Future<Reply> answer(Request request);
    }

    Routes(Vertx vertx, TokenCheck gate, Connections connections) {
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
    public Map<String, Optional<Role>> table() {
        return Collections.unmodifiableMap(table);
    }

    /** A fixed reply outside the API, for anyone. */
    public void open(String path, Reply reply) {
        table.put("GET " + path, Optional.empty());
        router.get(path).handler(routed -> send(routed.response(), reply));
    }

    /** A route outside the API that needs no token. */
    public void openAsync(String path, Function<Vertx, Future<Reply>> route) {
        table.put("GET " + path, Optional.empty());
        // A connection with no token is soon closed, which could cut a later reply on it short.
        router.get(path)
                .handler(routed -> route.apply(routed.vertx())
                        .onSuccess(reply -> send(routed.response().putHeader("Connection", "close"), reply))
                        .onFailure(routed::fail));
    }

    public void get(String path, Role role, Route route) {
        guarded(HttpMethod.GET, path, role).handler(answering(route));
    }

    public void delete(String path, Role role, Route route) {
        guarded(HttpMethod.DELETE, path, role).handler(answering(route));
    }

    public void post(String path, Role role, Route route) {
        post(path, role, Yaml.MAX_BYTES, route);
    }

    /** The route runs once the whole body is there. */
    public void post(String path, Role role, int maxBytes, Route route) {
        guarded(HttpMethod.POST, path, role)
                .handler(BodyHandler.create(false).setBodyLimit(maxBytes))
                .handler(answering(route))
                .failureHandler(routed -> refuse(
                        routed,
                        routed.statusCode() == 413
                                ? Request.tooLarge(maxBytes)
                                : new HttpError(400, "the body was cut short")));
    }

    /** For a body too large for memory, which the route reads with {@link Request#saveTo}. */
    public void upload(String path, Role role, Route route) {
        guarded(HttpMethod.POST, path, role)
                .handler(routed -> {
                    routed.request().pause();
                    routed.next();
                })
                .handler(answering(route));
    }

    /** A connection that becomes a WebSocket, and is the handler's to close from then on. */
    public void webSocket(String path, Role role, Consumer<ServerWebSocket> handler) {
        table.put("GET /api/v1" + path, Optional.of(role));
        router.get("/api/v1" + path).handler(routed -> {
            HttpServerRequest http = routed.request();
            try {
                gate.admit(http.getHeader("Authorization"), role);
            } catch (HttpError e) {
                refuse(routed, e);
                return;
            }
            if (!http.canUpgradeToWebSocket()) {
                refuse(
                        routed,
                        new HttpError(
                                400,
                                "this route takes only a WebSocket; a proxy in front of the coordinator must pass that on"));
                return;
            }
            connections.forget(http.connection());
            http.toWebSocket()
                    .onSuccess(handler::accept)
                    .onFailure(failure -> http.connection().close());
        });
    }

    /** Vert.x would put a body's handler first among those of one route, so the token has a route of its own. */
    private io.vertx.ext.web.Route guarded(HttpMethod method, String path, Role role) {
        String full = "/api/v1" + path;
        table.put(method + " " + full, Optional.of(role));
        router.route(method, full).handler(routed -> admit(routed, role));
        return router.route(method, full);
    }

    private void admit(RoutingContext routed, Role role) {
        HttpServerRequest http = routed.request();
        Request request;
        try {
            request = new Request(routed, gate.admit(http.getHeader("Authorization"), role));
        } catch (HttpError e) {
            refuse(routed, e);
            return;
        }
        // A body is bytes, even where curl calls it a form. The server has sent "100 Continue" already.
        http.headers().remove("Content-Type").remove("Expect");
        connections.began(http.connection());
        request.whenOver().onComplete(over -> connections.ended(http.connection()));
        request.refuseIfBodyStalls(connections.limits().body());
        routed.put(REQUEST, request).next();
    }

    private static Handler<RoutingContext> answering(Route route) {
        return routed -> {
            Request request = routed.get(REQUEST);
            Future.succeededFuture(request)
                    .compose(route::answer)
                    .onSuccess(reply -> {
                        send(routed.response(), reply);
                        Request.dropBody(routed.request());
                    })
                    .onFailure(failure -> {
                        if (request.whenOver().isComplete() || failure instanceof Reply.ClientGoneException) {
                            LOG.debug("The client of {} left", request, failure);
                            routed.request().connection().close();
                        } else {
                            refuse(routed, HttpError.of(failure, request.toString()));
                        }
                    });
        };
    }

    private void refuse(int status, Function<RoutingContext, String> why) {
        router.errorHandler(status, routed -> fail(routed.response(), new HttpError(status, why.apply(routed))));
    }

    private static void refuse(RoutingContext routed, HttpError error) {
        fail(routed.response(), error);
        Request.dropBody(routed.request());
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
}
