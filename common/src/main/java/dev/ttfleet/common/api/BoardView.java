package dev.ttfleet.common.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A board as users see it.
 *
 * @param job the job whose unit it runs
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record BoardView(
        String id,
        String serial,
        String host,
        String type,
        String arch,
        State state,
        @Nullable String reason,
        @Nullable String firmware,
        boolean simulated,
        @Nullable String job) {
    public enum State {
        IDLE,
        BUSY,
        RESETTING,
        QUARANTINED,
        DRAINED,
        RESERVED,
        OFFLINE
    }
}
