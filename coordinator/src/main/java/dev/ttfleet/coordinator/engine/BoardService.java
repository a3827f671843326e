package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.HostView;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What may be asked of the engine about boards. Its futures behave as those of {@link JobService}. */
public interface BoardService {
    CompletableFuture<List<BoardView>> boards();

    /** A drained board finishes its unit and gets no more. */
    CompletableFuture<BoardView> drain(String board, boolean drained);

    /** Passes a {@link dev.ttfleet.common.link.BoardOrder} on to the board's agent. */
    CompletableFuture<BoardView> reset(String board);

    /** See {@link Reservations#reserve}. */
    CompletableFuture<BoardView> reserve(String board, String user, Duration length);

    /** See {@link Reservations#release}. */
    CompletableFuture<BoardView> release(String board, @Nullable String user);

    CompletableFuture<List<HostView>> hosts();
}
