package dev.ttfleet.common.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment.
 *
 * @param message the conclusion, why it failed, why it waits, or what it is doing
 * @param outcome the report's outcome, once there is one
 * @param exitCode what a command that waited for the job exits with, once it has ended
 * @param secondsLeft an estimate, where there is one
 * @param running the number of its attempts on boards or building now
 * @param revision rises whenever the report may have changed
 * @param reportFiles for each format of the report, the file name to keep it under
 * @param parent the job that this one follows up
 * @param action {@code replay} or {@code minimize} for a job about one point of its parent
 * @param priority a job with a higher one is served first
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record JobStatus(
        String id,
        String kind,
        String name,
        String user,
        JobState state,
        String message,
        @Nullable String outcome,
        @Nullable Integer exitCode,
        Instant submitted,
        @Nullable Instant ended,
        Progress progress,
        @Nullable Long secondsLeft,
        int running,
        long revision,
        Map<String, String> reportFiles,
        @Nullable String parent,
        @Nullable String action,
        int priority) {}
