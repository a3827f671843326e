package dev.ttfleet.coordinator.api.http;

import dev.ttfleet.common.link.BridgeFrame;
import dev.ttfleet.coordinator.access.Caller;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import java.io.IOException;
import java.net.SocketException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP port. It has a Vert.x of its own, so that the cluster's troubles never keep users from asking about them. */
public final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));
    private final Connections connections;
    private final Routes routes;

    public Listener(Function<String, Optional<Caller>> callers) {
        this(callers, Connections.Limits.USUAL);
    }

    public Listener(Function<String, Optional<Caller>> callers, Connections.Limits limits) {
        this.connections = new Connections(vertx, limits);
        this.routes = new Routes(vertx, new TokenCheck(callers), connections);
    }

    public Routes routes() {
        return routes;
    }

    /**
     * Opens the port, and returns its number.
     *
     * @param tls null for plain HTTP
     */
    public int listen(String host, int port, @Nullable KeyCertOptions tls) throws IOException {
        var options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true)
                .setMaxInitialLineLength(16_384)
                .setMaxWebSocketMessageSize(BridgeFrame.MAX_BYTES)
                .setTcpKeepAlive(true);
        if (tls != null) {
            KeyMatch.require(tls, vertx);
            options.setSsl(true).setKeyCertOptions(tls);
        }
        HttpServer server = vertx.createHttpServer(options)
                .connectionHandler(connections::arrived)
                .requestHandler(routes.router())
                .invalidRequestHandler(Listener::refuseMalformed)
                .exceptionHandler(e -> LOG.debug("A connection failed before its first request", e));
        try {
            return server.listen(port, host)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            String advice = tls == null || cause instanceof SocketException
                    ? "choose another --port or --host"
                    : "check --tls-cert and --tls-key";
            throw new IOException(
                    "cannot listen on " + host + ":" + port + ": " + cause.getMessage() + "; " + advice, e);
        }
    }

    private static void refuseMalformed(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        HttpError error;
        if (cause instanceof TooLongHttpLineException) {
            error = new HttpError(414, "the URL is longer than the limit of 16 KiB");
        } else if (cause instanceof TooLongHttpHeaderException) {
            error = new HttpError(431, "the headers are longer than the limit of 8 KiB");
        } else {
            error = new HttpError(
                    400, "this is not an HTTP request; this port speaks plain HTTP unless its URL says https");
        }
        // Unless it is told, a client may send its next request down the connection as it closes.
        Routes.fail(request.response().putHeader("Connection", "close"), error);
        request.connection().close();
    }

    @Override
    public void close() {
        try {
            vertx.close().await(5, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            LOG.warn("The HTTP port did not close in time", e);
        }
    }
}
