package dev.ttfleet.agent.link;

import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * When to send the next sync request. One request is normally held by the coordinator; news overtakes it, a burst of
 * news shares a request, and replies that bring nothing new never make a hot loop. Times are nanoseconds.
 */
final class SyncTiming {
    /** The least time between two requests. Boards hold their next units, so a wait costs less than a request does. */
    static final long GAP = Duration.ofMillis(10).toNanos();

    static final long LONGEST_PAUSE = Duration.ofMillis(250).toNanos();
    static final long REFUSED_PAUSE = Duration.ofSeconds(1).toNanos();
    /** The coordinator holds a request for a second at most, so after this long it is taken as lost. */
    static final long RESEND = Duration.ofSeconds(3).toNanos();

    private long sentAt;
    private long sequence = -1;
    private boolean inFlight;

    private boolean wanted = true;
    private long floor = GAP;
    private long pause = GAP;
    private List<Object> lastOrders = List.of();

    SyncTiming(long now) {
        sentAt = now - GAP;
    }

    long due() {
        long wait = wanted ? GAP : (inFlight ? RESEND : pause);
        return sentAt + Math.max(floor, wait);
    }

    void news() {
        wanted = true;
    }

    void sent(SyncRequest request, long now) {
        sentAt = now;
        sequence = request.sequence();
        inFlight = true;

        wanted = false;
    }

    void replied(SyncReply reply, long now) {
        floor = reply.refusal() == null ? GAP : REFUSED_PAUSE;
        List<Object> orders = ordersOf(reply);
        boolean fresh = !orders.isEmpty() && !orders.equals(lastOrders);
        lastOrders = orders;
        wanted |= fresh;
        if (reply.sequence() == sequence) {
            inFlight = false;
            pause = fresh || now - sentAt >= LONGEST_PAUSE ? GAP : Math.min(2 * pause, LONGEST_PAUSE);
        }
    }

    void failed(long request) {
        if (request == sequence) {
            inFlight = false;
            floor = LONGEST_PAUSE;
        }
    }

    private static List<Object> ordersOf(SyncReply reply) {
        var orders = new ArrayList<Object>();
        reply.start().forEach(start -> orders.add(List.of(start.attempt())));
        orders.addAll(reply.stop());
        orders.addAll(reply.forget());
        orders.addAll(reply.orders());
        orders.addAll(reply.reads());
        return orders;
    }
}
