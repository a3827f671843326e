package dev.ttfleet.agent.run;

import java.util.concurrent.CompletableFuture;

/** A request, from any thread, to end an attempt early. */
public final class StopRequest {
    private final CompletableFuture<Void> soon = new CompletableFuture<>();
    private final CompletableFuture<Void> now = new CompletableFuture<>();

    /** Start no further run. A build, or a test that has not begun, ends at once. */
    public void soon() {
        soon.complete(null);
    }

    /** Kill it. */
    public void now() {
        now.complete(null);
        soon();
    }

    public CompletableFuture<Void> whenSoon() {
        return soon;
    }

    public CompletableFuture<Void> whenNow() {
        return now;
    }
}
