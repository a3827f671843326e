package dev.ttfleet.coordinator.store;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list.
 *
 * @param words each must be in a job's id, kind, name, user, state, outcome, message or time of submission
 * @param utcOffset the minutes by which the searcher's clock is ahead of UTC
 * @param parent only the follow-ups of the job with this id
 */
public record JobSearch(
        List<String> words, int utcOffset, @Nullable String parent) {
    /** A message names a commit by its first ten digits. */
    public static JobSearch of(String typed, int utcOffset, @Nullable String parent) {
        return new JobSearch(
                Stream.of(typed.split("\\s+"))
                        .filter(it -> !it.isEmpty())
                        .map(it -> it.matches("\\p{XDigit}{11,64}") ? it.substring(0, 10) : it)
                        .toList(),
                utcOffset,
                parent);
    }
}
