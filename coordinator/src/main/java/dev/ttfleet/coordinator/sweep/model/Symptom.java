package dev.ttfleet.coordinator.sweep.model;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** A way in which a point can differ from its baseline: a finding's {@code kind}. */
public enum Symptom {
    MISMATCH,
    NAN,
    HANG,
    ERROR,
    /** The test passes, but its output's bits are not an undelayed run's. */
    DRIFT,
    /** The point fails less often than the baseline. */
    MASKING;

    /** The failures that bear on this symptom; for masking, all of them. */
    public int in(Tally tally) {
        return switch (this) {
            case MISMATCH -> tally.mismatches();
            case NAN -> tally.nans();
            case HANG -> tally.hangs();
            case ERROR -> tally.errors();
            case DRIFT -> tally.drifts();
            case MASKING -> tally.failures();
        };
    }

    public Rate rate(Tally tally) {
        return new Rate(in(tally), tally.runs());
    }

    /** The chance of a difference at least this large if the delay changed nothing. */
    public double chance(Tally point, Tally baseline) {
        return this == MASKING
                ? rate(baseline).chanceAbove(rate(point))
                : rate(point).chanceAbove(rate(baseline));
    }

    /** The most frequent kind of failure, if anything failed. */
    public static Optional<Symptom> commonest(Tally tally) {
        return Stream.of(HANG, MISMATCH, NAN, ERROR, DRIFT)
                .filter(it -> it.in(tally) > 0)
                .max(Comparator.comparingInt(it -> it.in(tally)));
    }
}
