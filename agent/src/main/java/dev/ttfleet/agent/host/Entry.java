package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.common.link.SyncRequest.Finished;
import dev.ttfleet.common.link.SyncRequest.Holding;
import org.jspecify.annotations.Nullable;

/**
 * One line of the journal. Exactly one field is set.
 *
 * @param forgotten an attempt whose result the coordinator has
 */
public record Entry(
        @Nullable Holding holds,
        @Nullable Finished finished,
        @Nullable String forgotten,
        @Nullable BoardRecord board) {}
