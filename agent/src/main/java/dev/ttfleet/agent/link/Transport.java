package dev.ttfleet.agent.link;

import dev.ttfleet.common.link.Protocol;
import io.vertx.core.eventbus.ReplyException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A way to the coordinator, as the sync loop and the log shipper need it. Any thread may call. */
interface Transport extends AutoCloseable {
    /** Sends a message; the future gives the reply's JSON, on a thread that must not be kept. */
    CompletableFuture<byte[]> ask(String address, Object message);

    /** False once the coordinator is known to be gone. */
    boolean open();

    @Override
    void close();

    /** The same reply, which fails with a {@link NotAdmittedException} if the coordinator has refused the pass. */
    static CompletableFuture<byte[]> admitted(CompletionStage<byte[]> reply) {
        var result = new CompletableFuture<byte[]>();
        var unused = reply.whenComplete((body, failure) -> {
            if (failure == null) {
                result.complete(body);
            } else {
                result.completeExceptionally(
                        failure instanceof ReplyException e && e.failureCode() == Protocol.NOT_ADMITTED
                                ? new NotAdmittedException(String.valueOf(e.getMessage()))
                                : failure);
            }
        });
        return result;
    }

    /** The coordinator will take no more messages under this enrolment. */
    final class NotAdmittedException extends IOException {
        private static final long serialVersionUID = 1L;

        NotAdmittedException(String why) {
            super(why);
        }
    }
}
