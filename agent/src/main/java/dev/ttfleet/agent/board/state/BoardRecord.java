package dev.ttfleet.agent.board.state;

import dev.ttfleet.common.link.BoardReading;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the agent keeps on disk about a board.
 *
 * @param inUse whether a unit may be running on it
 * @param resetting whether a reset may be running on it
 * @param damage why it needs a reset
 * @param failures recoveries in a row that failed
 * @param relapses units in a row that found it wedged
 * @param ordered whether an operator has asked for a reset that has not been done
 * @param lastOrder the id of the last such request, so that a repeat does nothing
 */
public record BoardRecord(
        Card card,
        boolean inUse,
        boolean resetting,
        @Nullable Damage damage,
        int failures,
        int relapses,
        @Nullable Quarantine quarantine,
        boolean ordered,
        @Nullable String lastOrder,
        BoardReading.@Nullable Wear wear,
        @Nullable Loan loan) {
    /**
     * Why a board needs a reset.
     *
     * @param attempt the one that left it so, if any
     * @param hung whether a triage has something to look at
     */
    public record Damage(String why, @Nullable String attempt, boolean hung) {
        public static Damage of(String why) {
            return new Damage(why, null, false);
        }
    }

    public record Quarantine(Cause cause, String reason, Instant since) {}

    /** What is wrong with a quarantined board, which says what evidence can clear it. */
    public enum Cause {
        /** A process outlived every kill. Its end clears this. */
        HOLDER,
        /** It is off the bus or has no heartbeat. A heartbeat clears this. */
        SILENT,
        /** It looks alive but cannot run kernels. Only the health check can show otherwise. */
        WEDGED
    }
}
