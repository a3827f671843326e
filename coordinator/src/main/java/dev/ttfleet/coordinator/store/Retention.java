package dev.ttfleet.coordinator.store;

import java.time.Duration;

/**
 * How much of the past a coordinator keeps. Of a job that has not ended, only old logs can be evicted.
 *
 * @param keepJobs how long after its end a job is deleted, with its results, reports and logs
 * @param logBytes past this, the oldest logs are deleted
 */
public record Retention(Duration keepJobs, long logBytes) {
    public static final Retention DEFAULT = new Retention(Duration.ofDays(365), 20L << 30);
}
