package dev.ttfleet.common.link;

import dev.ttfleet.common.work.Board;
import org.jspecify.annotations.Nullable;

/**
 * How a board is doing, as its agent sees it.
 *
 * @param reason for any health but {@code READY}
 */
public record BoardStatus(
        Board board, Health health, @Nullable String reason) {
    public enum Health {
        /** Idle, or running this agent's work. */
        READY,
        /** Someone else's process, or another agent, holds it. */
        OCCUPIED,
        /** It, or a board in its reset group, is being reset or is waiting to be. */
        RECOVERING,
        /** Its reset waits for something that may take long: a person's approval, or a foreign process in its group. */
        BLOCKED,
        QUARANTINED,
        /** It is set aside for a person. A unit that had started may still run. */
        RESERVED
    }
}
