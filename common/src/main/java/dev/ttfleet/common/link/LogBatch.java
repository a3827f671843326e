package dev.ttfleet.common.link;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pieces of logs on their way to the coordinator. Sending one twice does no harm.
 *
 * <p>An agent deletes its copy of a log once that is stored, and may open the log again later. So its copy is a
 * <em>part</em>, which begins at some <em>base</em> of the coordinator's file; the base is nearly always 0.
 */
public record LogBatch(List<Piece> pieces) {
    /**
     * Bytes of a part.
     *
     * @param log a {@link LogId#path}
     * @param base as in the last receipt; null before any, and then the piece begins with the part's whole first line
     * @param offset from the part's beginning
     */
    public record Piece(String log, @Nullable Long base, long offset, ByteBuffer bytes) {}

    /** One entry for each piece, in order. */
    public record Receipt(List<Stored> stored) {}

    /**
     * How much of a part the coordinator has.
     *
     * @param base null if the agent must begin the part again
     */
    public record Stored(@Nullable Long base, long length) {}
}
