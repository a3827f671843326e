package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Planner;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Ends a job that has done nothing for hours, because a board that it cannot end without is gone. */
final class BoardWait {
    static final Duration LIMIT = Duration.ofHours(6);

    /** Rounds come each second, so a longer gap means that the job was paused. */
    private static final Duration LONGEST_STEP = Duration.ofMinutes(1);

    private Duration waited = Duration.ZERO;
    private Instant lastRound = Instant.EPOCH;

    /** To be called in each round, after the planner has been asked for its conclusion. */
    Optional<Conclusion> conclusion(Planner planner, boolean idle, Instant now) {
        Optional<String> awaited = planner.awaited().filter(it -> idle);
        Duration step = Duration.between(lastRound, now);
        lastRound = now;
        waited = awaited.isEmpty() ? Duration.ZERO : step.compareTo(LONGEST_STEP) > 0 ? waited : waited.plus(step);
        return awaited.filter(it -> waited.compareTo(LIMIT) >= 0)
                .map(it -> planner.withoutAwaited("It ended after waiting " + LIMIT.toHours() + " hours for " + it
                        + "; the report holds what was measured."));
    }
}
