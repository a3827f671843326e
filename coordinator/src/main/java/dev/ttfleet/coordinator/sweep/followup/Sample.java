package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one thing so far, over as many units as it took.
 *
 * @param units the number of its next unit
 * @param trouble why it could not be run
 */
record Sample(Tally tally, int units, @Nullable String trouble) {
    static final Sample NONE = new Sample(Tally.NONE, 0, null);
    /** Each hang costs a reset, and three give a rate. */
    static final int MOST_HANGS = 3;

    Sample plus(UnitReading reading) {
        return new Sample(tally.plus(reading.tally()), units + 1, reading.trouble());
    }

    int runsDue(int runs, int mostHangs) {
        return trouble != null || tally.hangs() >= mostHangs ? 0 : Math.max(0, runs - tally.runs());
    }

    int runsDue(int runs) {
        return runsDue(runs, MOST_HANGS);
    }
}
