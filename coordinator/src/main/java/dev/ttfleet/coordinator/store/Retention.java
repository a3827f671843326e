package dev.ttfleet.coordinator.store;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * How much of the past a coordinator keeps. Of a job that has not ended, only old logs can be evicted.
 *
 * @param keepJobs how long after its end a job is deleted, with its results, reports and logs
 * @param logBytes past this, the oldest logs are deleted
 */
public record Retention(Duration keepJobs, long logBytes) {
    public static final Retention DEFAULT = new Retention(Duration.ofDays(365), 20L << 30);

    /** How long a mirror or a commit that no job names is left alone: a job for it may be on its way. */
    public Duration keepUnusedSources() {
        return Collections.min(List.of(keepJobs, Duration.ofDays(1)));
    }
}
