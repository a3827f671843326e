package dev.ttfleet.agent.link;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** A way to the coordinator, as the sync loop and the log shipper need it. Any thread may call. */
interface Transport {
    /** Sends a message; the future gives the reply's JSON, on a thread that must not be kept. */
    CompletableFuture<byte[]> ask(String address, Object message);

    /** False once the coordinator is known to be gone. */
    boolean open();

    /** The coordinator will take no more messages under this enrolment. */
    final class NotAdmittedException extends IOException {
        private static final long serialVersionUID = 1L;

        NotAdmittedException(String why) {
            super(why);
        }
    }
}
