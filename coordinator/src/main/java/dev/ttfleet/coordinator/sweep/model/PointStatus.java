package dev.ttfleet.coordinator.sweep.model;

/** How a point's first measurement is drawn. One with several kinds of failure takes the first of them here. */
enum PointStatus {
    HANG,
    NAN,
    MISMATCH,
    ERROR,
    DRIFT,
    CLEAN,
    PENDING,
    SKIPPED,
    INVALID,
    DEAD;

    static PointStatus of(Measurement measurement) {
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

    private static PointStatus of(Tally tally) {
        if (tally.hangs() > 0) {
            return HANG;
        }
        if (tally.nans() > 0) {
            return NAN;
        }
        if (tally.mismatches() > 0) {
            return MISMATCH;
        }
        return tally.errors() > 0 ? ERROR : tally.drifts() > 0 ? DRIFT : CLEAN;
    }
}
