package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Board;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a job's results come from silicon, and what its reports must say if they do not. */
public enum Simulation {
    NONE,
    /** A lab whose boards are files, and whose tests are scripts. */
    LAB,
    TTSIM;

    public static Simulation of(Collection<Board> boards) {
        return boards.stream().anyMatch(it -> it.kind() == Board.Kind.TTSIM)
                ? TTSIM
                : boards.stream().anyMatch(Board::simulated) ? LAB : NONE;
    }

    public boolean simulated() {
        return this != NONE;
    }

    /** A JSON report's {@code simulator}. */
    public @Nullable String simulator() {
        return this == TTSIM ? Board.TTSIM : null;
    }

    public Optional<String> notice() {
        return switch (this) {
            case NONE -> Optional.empty();
            case LAB -> Optional.of("These results come from simulated boards, not from silicon.");
            case TTSIM ->
                Optional.of(
                        "These results come from ttsim, Tenstorrent's simulator, not from silicon. A wrong order of events that it shows is real, but its counts and times do not carry over to a card.");
        };
    }
}
