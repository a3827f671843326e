package dev.ttfleet.agent.board;

import java.util.Optional;

/** Where board records are kept. Writes are queued, and land in order. */
public interface Ledger {
    /**
     * Queues a record and returns a mark for {@link #stored}.
     *
     * @param durable whether it must outlast the host's death, and not just the agent's
     */
    long note(BoardRecord record, boolean durable);

    boolean stored(long mark);

    /** Why nothing can be stored now. */
    Optional<String> trouble();
}
