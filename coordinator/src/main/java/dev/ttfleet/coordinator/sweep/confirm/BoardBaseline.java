package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import org.jspecify.annotations.Nullable;

/** The undelayed runs of one board, with which its points are compared. */
public final class BoardBaseline {
    /** The runs that a baseline is topped up to before it judges anything. */
    static final int ENOUGH_RUNS = 30;
    /** After this many units in a row with no valid run, the board is not asked again. */
    static final int STRIKES = 3;

    /** A hang costs a reset, so three of them stand for a whole top-up. */
    private static final int EXTRA_FOR_A_HANG = 9;

    private final Control control;
    private final String board;
    private Tally tally = Tally.NONE;

    private int units;
    private int strikes;
    private @Nullable String trouble;
    private Compiled compiled = Compiled.UNKNOWN;

    BoardBaseline(Control control, String board) {
        this.control = control;
        this.board = board;
    }

    public Control control() {
        return control;
    }

    public String board() {
        return board;
    }

    public Tally tally() {
        return tally;
    }

    /** The number of its next unit. */
    public int units() {
        return units;
    }

    public Compiled compiled() {
        return compiled;
    }

    /** Why its last unit had no valid run. */
    @Nullable
    public String trouble() {
        return trouble;
    }

    public boolean givenUp() {
        return strikes >= STRIKES;
    }

    void record(UnitReading reading) {
        units++;
        tally = tally.plus(reading.tally());
        trouble = reading.trouble();
        strikes = trouble == null ? 0 : strikes + 1;
        if (trouble == null && !reading.compiled().binaries().isEmpty()) {
            compiled = reading.compiled();
        }
    }

    /** The runs still needed for a full top-up. */
    public int shortfall() {
        return shortfall(Tally.NONE, ENOUGH_RUNS);
    }

    /** The runs still needed to have so many since an earlier tally. */
    public int shortfall(Tally since, int runs) {
        Tally fresh = tally.minus(since);
        return givenUp() ? 0 : Math.max(0, runs - fresh.runs() - EXTRA_FOR_A_HANG * fresh.hangs());
    }
}
