package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.coordinator.sweep.odds.Tally;

/** How a point's first measurement is drawn. One with several kinds of failure takes the first of them here. */
enum Look {
    HANG,
    NAN,
    MISMATCH,
    ERROR,
    CLEAN,
    PENDING,
    SKIPPED,
    INVALID,
    DEAD;

    static Look of(Measurement measurement) {
        if (measurement.dead()) {
            return DEAD;
        }
        return switch (measurement.status()) {
            case PENDING -> PENDING;
            case SKIPPED -> SKIPPED;
            case INVALID -> INVALID;
            case DONE -> of(measurement.tally());
        };
    }

    private static Look of(Tally tally) {
        if (tally.hangs() > 0) {
            return HANG;
        }
        if (tally.nans() > 0) {
            return NAN;
        }
        if (tally.mismatches() > 0) {
            return MISMATCH;
        }
        return tally.errors() > 0 ? ERROR : CLEAN;
    }
}
