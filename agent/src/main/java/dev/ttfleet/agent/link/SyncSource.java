package dev.ttfleet.agent.link;

import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import java.util.concurrent.CompletableFuture;

/** The agent as its link sees it. It outlives every connection. Any thread may call, and no call blocks for long. */
public interface SyncSource {
    /** The agent's state now, with a new sequence number. */
    CompletableFuture<SyncRequest> nextRequest();

    /** Takes a reply; the future completes once {@link #nextRequest} reflects it. */
    CompletableFuture<Void> accept(SyncReply reply);

    /** Names what to call when the coordinator should hear something before the request in flight returns. */
    void onNews(Runnable listener);
}
