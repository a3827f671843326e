package dev.ttfleet.common.http;

import dev.ttfleet.common.link.BridgeFrame;
import dev.ttfleet.common.link.Protocol;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A guest's end of the bridge: one WebSocket, on which it asks what a cluster member would ask on the bus. Any thread may call. */
public final class BridgeClient {
    private static final Duration CONNECT = Duration.ofSeconds(5);

    private final WebSocket socket;
    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, CompletableFuture<byte[]>> waiting = new ConcurrentHashMap<>();

    private BridgeClient(WebSocket socket) {
        this.socket = socket;
        socket.binaryMessageHandler(bytes -> take(BridgeFrame.of(bytes)))
                .exceptionHandler(e -> socket.close())
                .closeHandler(closed -> waiting.values()
                        .forEach(reply -> reply.completeExceptionally(new IOException("the bridge has closed"))));
    }

    /** What it opens bridges with. The caller closes it, or its Vert.x. */
    public static WebSocketClient client(Vertx vertx, Server server) {
        var options = new WebSocketClientOptions()
                .setSsl(server.url().startsWith("https:"))
                .setMaxMessageSize(BridgeFrame.MAX_BYTES)
                .setConnectTimeout((int) CONNECT.toMillis());
        String pin = server.token().pin();
        if (pin != null) {
            options.setTrustOptions(TrustOptions.wrap(new PinnedTrust(pin))).setVerifyHost(false);
        }
        HttpsProxy proxy = server.proxy();
        if (proxy != null) {
            options.setProxyOptions(new ProxyOptions()
                    .setHost(proxy.host())
                    .setPort(proxy.port())
                    .setUsername(proxy.user())
                    .setPassword(proxy.user() == null ? null : proxy.password()));
        }
        return vertx.createWebSocketClient(options);
    }

    public static Future<BridgeClient> open(WebSocketClient client, Server server, String pass) {
        var options = new WebSocketConnectOptions()
                .setAbsoluteURI(server.url().replaceFirst("^http", "ws") + Protocol.BRIDGE)
                .setAllowOriginHeader(false)
                .putHeader("Authorization", "Bearer " + server.token().text())
                .putHeader(Protocol.PASS, pass);
        return client.connect(options).map(BridgeClient::new);
    }

    /** Fails with a {@link ReplyException} where the bus would. */
    public CompletableFuture<byte[]> ask(String address, byte[] body, Duration limit) {
        long id = lastId.incrementAndGet();
        var reply = new CompletableFuture<byte[]>();
        waiting.put(id, reply);
        var unused = reply.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((answer, failure) -> waiting.remove(id));
        socket.writeBinaryMessage(new BridgeFrame(id, address, Buffer.buffer(body)).bytes())
                .onFailure(reply::completeExceptionally);
        return reply;
    }

    private void take(BridgeFrame frame) {
        CompletableFuture<byte[]> reply = waiting.get(frame.id());
        if (reply != null && frame.word().equals(BridgeFrame.ANSWERED)) {
            reply.complete(frame.body().getBytes());
        } else if (reply != null) {
            reply.completeExceptionally(new ReplyException(
                    ReplyFailure.RECIPIENT_FAILURE,
                    Integer.parseInt(frame.word()),
                    frame.body().toString(StandardCharsets.UTF_8)));
        }
    }

    public boolean isOpen() {
        return !socket.isClosed();
    }
}
