package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Undelayed runs to compare points with, on each board: the baseline, idle live hooks, or a core's guard with no NOPs behind it. */
public final class Control {
    private static final double SICK_BELOW = 0.001;
    private static final int SICK_FACTOR = 4;

    private final String name;
    private final List<NamedDelay> delays;
    private final @Nullable HookTable table;

    private final Map<String, BoardBaseline> boardBaselines = new LinkedHashMap<>();
    private Tally total = Tally.NONE;

    /** {@code table} has the idle hooks of a live control, and is null for a compiled one. */
    public Control(String name, List<NamedDelay> delays, @Nullable HookTable table) {
        this.table = table;
        this.name = name;

        this.delays = delays;
    }

    public String name() {
        return name;
    }

    public List<NamedDelay> delays() {
        return delays;
    }

    /** Over all boards. */
    public Tally total() {
        return total;
    }

    public Collection<BoardBaseline> boardBaselines() {
        return boardBaselines.values();
    }

    BoardBaseline on(String board) {
        return boardBaselines.computeIfAbsent(board, id -> new BoardBaseline(this, id));
    }

    /** As {@link #on}, for callers that must change nothing. */
    public BoardBaseline peek(String board) {
        BoardBaseline boardBaseline = boardBaselines.get(board);
        return boardBaseline == null ? new BoardBaseline(this, board) : boardBaseline;
    }

    public BoardBaseline record(String board, UnitReading reading) {
        BoardBaseline boardBaseline = on(board);
        boardBaseline.record(reading);
        total = total.plus(reading.tally());
        return boardBaseline;
    }

    List<BoardBaseline> healthy() {
        return boardBaselines.values().stream()
                .filter(it -> it.tally().runs() > 0 && !isSick(it))
                .toList();
    }

    /** Whether a board fails far more often than the others do, with no delay at all. */
    public boolean isSick(BoardBaseline boardBaseline) {
        Tally others = total.minus(boardBaseline.tally());
        return boardBaseline.tally().failureRate() > SICK_FACTOR * others.failureRate()
                && Symptom.MASKING.chance(others, boardBaseline.tally()) < SICK_BELOW;
    }

    public @Nullable HookTable table() {
        return table;
    }
}
