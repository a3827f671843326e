package dev.ttfleet.agent.host;

import com.google.common.collect.Comparators;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.text.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a guest leaves by itself: before its deadline, or after a time with no work. For one thread. */
final class Stay {
    /** What is kept of the allocation for killing the tests and handing in the results. */
    private static final Duration MARGIN = Duration.ofSeconds(20);

    private final Allocation allocation;
    private @Nullable Instant until;
    private Instant lastBusy;

    Stay(Allocation allocation, Instant now) {
        this.allocation = allocation;
        this.lastBusy = now;
        Optional.ofNullable(allocation.lasts()).ifPresent(lasts -> limit(lasts, now));
    }

    boolean guest() {
        return allocation.guest();
    }

    /** The agent must be gone after this time. */
    void limit(Duration lasts, Instant now) {
        Instant end = now.plus(lasts).minus(Comparators.min(MARGIN, lasts.dividedBy(5)));
        until = until == null || end.isBefore(until) ? end : until;
    }

    /** Why to leave now. */
    Optional<String> over(boolean busy, Instant now) {
        lastBusy = busy ? now : lastBusy;
        Duration idleLimit = allocation.idleLimit();
        if (until != null && !now.isBefore(until)) {
            return Optional.of("its time is up");
        }
        return idleLimit != null && !busy && !now.isBefore(lastBusy.plus(idleLimit))
                ? Optional.of("it has had no work for " + Formats.duration(idleLimit))
                : Optional.empty();
    }

    /** As {@link SyncRequest#timeLeft}. */
    @Nullable
    Duration left(boolean drained, Instant now) {
        if (drained && guest()) {
            return Duration.ZERO;
        }
        return until == null
                ? null
                : Duration.ofMillis(Math.max(1, Duration.between(now, until).toMillis()));
    }
}
