package dev.ttfleet.agent.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SyncTimingTest {
    private static final long MILLI = 1_000_000;
    private static final List<Stop> STOP = List.of(new Stop("j.1", Stop.Urgency.SOON));

    private final SyncTiming pace = new SyncTiming(0);
    private long now;
    private long sequence;

    private SyncRequest send(SyncRequest.Finished... results) {
        now = Math.max(now, pace.due());
        var status = new HostStatus(Map.of(), 1, List.of(), List.of(), null, 0, false, false, null);
        var request = new SyncRequest(
                "host",
                "agent",
                1,
                ++sequence,
                status,
                List.of(),
                List.of(results),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null);
        pace.sent(request, now);
        return request;
    }

    private static SyncReply reply(SyncRequest request, List<Stop> stops) {
        return new SyncReply(
                1, request.sequence(), null, List.of(), stops, List.of(), List.of(), List.of(), List.of(), List.of());
    }

    private int requestsInTenSeconds(Consumer<SyncRequest> answer) {
        int requests = 0;
        for (long end = now + 10_000 * MILLI; now < end; requests++) {
            answer.accept(send());
        }
        return requests;
    }

    @Test
    void newsOvertakesTheHeldRequest() {
        send();
        assertThat(pace.due()).isEqualTo(now + SyncTiming.RESEND);
        pace.news();
        assertThat(pace.due()).isEqualTo(now + SyncTiming.GAP);
    }

    @Test
    void aHeldRequestIsFollowedAtOnce() {
        pace.replied(reply(send(), List.of()), now + 1000 * MILLI);
        assertThat(pace.due()).isEqualTo(now + SyncTiming.GAP);
    }

    @Test
    void newOrdersAreAnsweredAtOnceEvenAfterBackingOff() {
        requestsInTenSeconds(request -> pace.replied(reply(request, List.of()), now));
        pace.replied(reply(send(), STOP), now);
        assertThat(pace.due()).isEqualTo(now + SyncTiming.GAP);
    }

    @Test
    void nothingMakesAHotLoop() {
        assertThat(requestsInTenSeconds(request -> pace.replied(reply(request, List.of()), now)))
                .isLessThan(50);
        assertThat(requestsInTenSeconds(request -> pace.replied(reply(request, STOP), now)))
                .isLessThan(50);
        assertThat(requestsInTenSeconds(request -> {
                    pace.failed(request.sequence());
                    pace.news();
                }))
                .isLessThan(50);
        assertThat(requestsInTenSeconds(request -> {
                    pace.replied(SyncReply.refusing(request, "no"), now);
                    pace.news();
                }))
                .isLessThan(13);
    }
}
