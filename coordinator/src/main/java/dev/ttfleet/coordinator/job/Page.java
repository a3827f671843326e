package dev.ttfleet.coordinator.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** Where a page lies in a report's long list. {@code next} is null on the last. */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Page(long total, @Nullable Long next) {
    public static Page of(long total, long after, long limit) {
        return new Page(total, limit < total - after ? after + limit : null);
    }
}
