package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.search.Reading;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One test of one commit, or a build that failed.
 *
 * @param attempt names the log
 * @param reason what made it bad, or left a run unscored
 * @param runs all its runs, scored or not
 * @param timings with the checkout and build, if it was the first to use them
 * @param testStarted later than the end of its build, if it waited for a board
 * @param built whether a checkout and build were made for it
 * @param lacksCommand whether its commit has no such command or tests
 * @param left how many commits were still suspected after it
 */
public record Probe(
        String key,
        String commit,
        String attempt,
        Reading reading,
        @Nullable String reason,
        int runs,
        Timings timings,
        Instant testStarted,
        boolean built,
        boolean lacksCommand,
        int left) {

    /** The attempt's number within its job. */
    public String attemptNumber() {
        return attempt.substring(attempt.lastIndexOf('.') + 1);
    }

    /** False for a commit that could not even be put together, as when a revert conflicts. */
    public boolean reachedHost() {
        return !attempt.isEmpty();
    }

    Probe readAs(ResultReader.Ruling ruling) {
        return new Probe(
                key,
                commit,
                attempt,
                ruling.reading(),
                ruling.reason(),
                runs,
                timings,
                testStarted,
                built,
                lacksCommand,
                left);
    }
}
