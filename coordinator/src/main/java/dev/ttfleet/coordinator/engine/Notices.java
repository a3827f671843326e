package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.store.NoticeTable;
import dev.ttfleet.coordinator.webhook.Notice;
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

/**
 * The webhook's outbox. A notice is stored in the transaction of its event, so none is lost and none tells of what did
 * not happen. Another thread sends them, in order.
 */
final class Notices implements Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(Notices.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration LIFE = Duration.ofDays(1);

    private final NoticeTable table;
    private final Webhook webhook;
    private Duration pause = FIRST_PAUSE;
    private Instant nextTry = Instant.EPOCH;
    private @Nullable Instant failingSince;

    Notices(NoticeTable table, Webhook webhook) {
        this.table = table;
        this.webhook = webhook;
    }

    @Override
    public void jobEnded(JobStatus job) {
        add(Notice.jobEnded(job, Instant.now()));
    }

    @Override
    public void quarantined(BoardView board) {
        add(Notice.quarantined(board, Instant.now()));
    }

    private void add(Notice notice) {
        table.add(notice.time(), Json.text(notice));
    }

    /** Sends what is due. For one thread at a time, and never the deciding one. */
    void deliver(DecidingThread decider, InstantSource clock) {
        while (!clock.instant().isBefore(nextTry)) {
            NoticeTable.Stored oldest =
                    decider.call((core, at) -> table.oldest()).join().orElse(null);
            if (oldest == null || !isDoneWith(oldest, clock)) {
                return;
            }
            decider.change((core, at) -> table.remove(oldest.number()));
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
