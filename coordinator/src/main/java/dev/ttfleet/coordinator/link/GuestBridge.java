package dev.ttfleet.coordinator.link;

import dev.ttfleet.common.link.BridgeFrame;
import dev.ttfleet.common.link.Protocol;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.http.ServerWebSocket;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;

/**
 * The coordinator's end of one guest's bridge. It puts each request on the bus with the guest's pass, so that a guest
 * meets the same checks as a cluster member. It runs on its socket's event loop.
 */
final class GuestBridge {
    /** A guest syncs every second, and one that NAT has forgotten never closes its socket. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private static final Set<String> ADDRESSES = Set.of(Protocol.SYNC, Protocol.LOGS);

    private final ServerWebSocket socket;
    private final EventBus bus;
    private final String pass;
    private boolean heard;

    private GuestBridge(ServerWebSocket socket, EventBus bus) {
        this.socket = socket;
        this.bus = bus;
        this.pass = Objects.toString(socket.headers().get(Protocol.PASS), "");
    }

    static void serve(ServerWebSocket socket, Vertx vertx) {
        var bridge = new GuestBridge(socket, vertx.eventBus());
        Vertx own = Vertx.currentContext().owner();
        long timer = own.setPeriodic(SILENCE.toMillis(), tick -> bridge.closeIfSilent());
        socket.binaryMessageHandler(bridge::take)
                .exceptionHandler(e -> socket.close())
                .closeHandler(closed -> own.cancelTimer(timer));
    }

    private void closeIfSilent() {
        if (!heard) {
            socket.close();
        }
        heard = false;
    }

    private void take(Buffer bytes) {
        heard = true;
        BridgeFrame request;
        try {
            request = BridgeFrame.of(bytes);
        } catch (RuntimeException e) {
            socket.close();
            return;
        }
        if (!ADDRESSES.contains(request.word())) {
            socket.close();
            return;
        }
        bus.<byte[]>request(
                        request.word(),
                        request.body().getBytes(),
                        new DeliveryOptions().addHeader(Protocol.PASS, pass).setLocalOnly(true))
                .onComplete(
                        reply -> socket.writeBinaryMessage(
                                new BridgeFrame(request.id(), BridgeFrame.ANSWERED, Buffer.buffer(reply.body()))
                                        .bytes()),
                        failure -> socket.writeBinaryMessage(new BridgeFrame(
                                        request.id(),
                                        Integer.toString(
                                                failure instanceof ReplyException e
                                                        ? e.failureCode()
                                                        : Protocol.FAILED),
                                        Buffer.buffer(String.valueOf(failure.getMessage())))
                                .bytes()));
    }
}
