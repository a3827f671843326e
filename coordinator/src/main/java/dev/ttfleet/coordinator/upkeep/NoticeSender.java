package dev.ttfleet.coordinator.upkeep;

import dev.ttfleet.coordinator.engine.DecidingThread;
import dev.ttfleet.coordinator.store.NoticeTable;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the stored notices to the webhook, in order. */
public final class NoticeSender {
    private static final Logger LOG = LoggerFactory.getLogger(NoticeSender.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration LIFE = Duration.ofDays(1);

    private final Webhook webhook;
    private Duration pause = FIRST_PAUSE;
    private Instant nextTry = Instant.EPOCH;
    private @Nullable Instant failingSince;

    public NoticeSender(Webhook webhook) {
        this.webhook = webhook;
    }

    /** Sends what is due. For one thread at a time, and never the deciding one. */
    public void deliver(DecidingThread decider, InstantSource clock) {
        while (!clock.instant().isBefore(nextTry)) {
            NoticeTable.Stored oldest = decider.call(
                            (core, at) -> core.store().notices().oldest())
                    .join()
                    .orElse(null);
            if (oldest == null || !isDoneWith(oldest, clock)) {
                return;
            }
            decider.change((core, at) -> core.store().notices().remove(oldest.number()));
        }
    }

    private boolean isDoneWith(NoticeTable.Stored notice, InstantSource clock) {
        try {
            webhook.post(notice.body());
            pause = FIRST_PAUSE;
            failingSince = null;
            return true;
        } catch (IOException e) {
            failingSince = Objects.requireNonNullElse(failingSince, clock.instant());
            if (clock.instant().isAfter(failingSince.plus(LIFE))
                    && Instant.now().isAfter(notice.created().plus(LIFE))) {
                LOG.warn("A notice of {} is dropped, as the webhook has taken none for a day", notice.created());
                return true;
            }
            LOG.warn("{}; trying again in {} s", e.getMessage(), pause.toSeconds());
            nextTry = clock.instant().plus(pause);
            pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            return false;
        }
    }
}
