package dev.ttfleet.common.link;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * "Start these, stop those, forget these." An agent drops a reply whose request is older than one it has had a reply
 * to, and ignores the start of an attempt that it holds or has a result for.
 *
 * @param incarnation the request's
 * @param sequence the request's
 * @param refusal why the coordinator will not work with this agent; all else is then empty
 * @param start in the order to run them; a board runs one attempt and holds the next
 * @param forget results that are on the coordinator's disk
 * @param keepTrees the keys of trees that jobs still need, whose folders must not be reused or evicted
 */
public record SyncReply(
        long incarnation,
        long sequence,
        @Nullable String refusal,
        List<Assignment> start,
        List<Stop> stop,
        List<String> forget,
        List<String> keepTrees,
        List<BoardOrder> orders,
        List<FileRead> reads,
        List<Reservation> reservations) {

    public static SyncReply empty(SyncRequest request) {
        return empty(request, null);
    }

    public static SyncReply refusing(SyncRequest request, String why) {
        return empty(request, why);
    }

    private static SyncReply empty(SyncRequest request, @Nullable String refusal) {
        return new SyncReply(
                request.incarnation(),
                request.sequence(),
                refusal,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }
}
