package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.coordinator.job.AttemptId;
import dev.ttfleet.coordinator.job.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job's turn on one board while its units share a test process. Starting that process takes as long as dozens of steps, so
 * two jobs that took turns unit by unit would spend the board on starting.
 */
final class StepTurn {
    /** Counted from the end of the first step. */
    static final Duration LENGTH = Duration.ofSeconds(10);

    private @Nullable AttemptId first;
    private Instant began = Instant.EPOCH;

    /** The job whose turn it is, given the attempt that the board runs. */
    Optional<JobId> holder(Attempt running, Instant now) {
        if (running.unit().step() == null) {
            first = null;
            return Optional.empty();
        }
        if (first == null || !first.job().equals(running.id().job()) || first.equals(running.id())) {
            first = running.id();
            began = now;
        }
        return Optional.of(first.job()).filter(job -> began.plus(LENGTH).isAfter(now));
    }
}
