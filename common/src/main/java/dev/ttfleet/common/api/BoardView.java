package dev.ttfleet.common.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A board as users see it.
 *
 * @param job the job whose unit it runs
 * @param unit the key of that unit
 * @param temperature in °C; null where the driver shows none, or the board cannot be read
 * @param resets those that failed included
 * @param lent whether its reservation has begun: its last unit has ended, and it is sound
 * @param drained whether an operator has drained it, which another state can hide
 * @param pci its chips' addresses, as {@code TT_VISIBLE_DEVICES} takes them
 * @param nodes its numbers under {@code /dev/tenstorrent}, which a reset can change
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
        @Nullable String job,
        @Nullable String unit,
        @Nullable Double temperature,
        @Nullable Integer clockMhz,
        long hangs,
        long resets,
        long failedResets,
        @Nullable String reservedBy,
        @Nullable Instant reservedUntil,
        boolean lent,
        boolean drained,
        List<String> pci,
        List<Integer> nodes) {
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
