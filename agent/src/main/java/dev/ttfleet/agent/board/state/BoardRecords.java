package dev.ttfleet.agent.board.state;

import java.util.Optional;

/** Where board records are kept. Writes are queued, and land in order. */
public interface BoardRecords {
    /** Queues a record, and returns a mark for {@link #stored}. */
    long note(BoardRecord record);

    /** Whether all up to a mark would outlast a power cut. */
    boolean stored(long mark);

    /** Why nothing can be stored now. */
    Optional<String> trouble();
}
