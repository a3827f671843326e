package dev.ttfleet.agent.host;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When an agent that was told to stop kills what still runs, and when it may exit. */
final class Drain {
    /** A coordinator that has said nothing for this long is away, and is not waited for. */
    private static final Duration SILENCE = Duration.ofSeconds(3);
    private static final Duration FLUSH = Duration.ofSeconds(5);
    /** Time for one request to say that the host is stopping. */
    private static final Duration FAREWELL = Duration.ofMillis(200);

    private @Nullable Instant deadline;
    private @Nullable Instant quietSince;
    private Instant heard = Instant.EPOCH;

    void begin(Instant limit) {
        if (deadline == null || limit.isBefore(deadline)) {
            deadline = limit;
        }
    }

    void heardFromCoordinator(Instant now) {
        heard = now;
    }

    boolean begun() {
        return deadline != null;
    }

    boolean overdue(Instant now) {
        return deadline != null && !now.isBefore(deadline);
    }

    /**
     * Whether the agent may exit.
     *
     * @param quiet whether nothing runs and the journal is written
     */
    boolean over(boolean quiet, boolean outboxEmpty, Instant now) {
        if (deadline == null || !quiet) {
            return false;
        }
        if (quietSince == null) {
            quietSince = now;
        }
        return now.isAfter(heard.plus(SILENCE)) || now.isAfter(quietSince.plus(outboxEmpty ? FAREWELL : FLUSH));
    }
}
