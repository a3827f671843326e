package dev.ttfleet.cli.endtoend;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.NetClient;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** An HTTP proxy on loopback that asks for a login, and tunnels to one port there. */
final class TunnelProxy implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx();
    private final NetClient client = vertx.createNetClient();
    private final HttpServer server;

    TunnelProxy(int target, String login) {
        String expected = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
        server = vertx.createHttpServer()
                .requestHandler(request -> {
                    if (!expected.equals(request.getHeader("Proxy-Authorization"))) {
                        request.response()
                                .setStatusCode(407)
                                .putHeader("Proxy-Authenticate", "Basic realm=\"lab\"")
                                .end();
                        return;
                    }
                    request.pause();
                    client.connect(target, "127.0.0.1")
                            .onFailure(e -> request.connection().close())
                            .onSuccess(far -> request.toNetSocket().onSuccess(near -> {
                                near.pipeTo(far);
                                far.pipeTo(near);
                            }));
                })
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    int port() {
        return server.actualPort();
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
