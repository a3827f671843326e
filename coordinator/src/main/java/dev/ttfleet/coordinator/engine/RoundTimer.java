package dev.ttfleet.coordinator.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Says when the next round of scheduling is due. A round walks every board, so a large fleet's changes wait a little and
 * share one. That costs no board time while each holds its next unit; every board that has run dry shortens the wait.
 */
final class RoundTimer {
    /** A round also runs when nothing has happened, since time alone can take a board out of a job's reach. */
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    /** A fleet with fewer boards gets a round after every change. */
    private static final int BOARDS_PER_STEP = 64;

    private static final Duration STEP = Duration.ofMillis(50);

    private Instant last = Instant.EPOCH;
    private Duration rest = Duration.ZERO;
    private boolean changed = true;
    private int dry;

    void changed() {
        changed = true;
    }

    /** A board has ended a unit, and holds no other. */
    void ranDry() {
        dry++;
    }

    /** Zero if a round is due. */
    Duration untilDue(Instant now) {
        Duration since = Duration.between(last, now);
        Duration left = (changed ? Duration.ofMillis(rest.toMillis() / (1 + dry)) : LONGEST_REST).minus(since);
        return left.isNegative() ? Duration.ZERO : left;
    }

    void begin(int boards, Instant now) {
        last = now;
        rest = Collections.min(List.of(STEP.multipliedBy(boards / BOARDS_PER_STEP), LONGEST_REST));
        changed = false;
        dry = 0;
    }
}
