package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Run;
import java.util.List;

/**
 * How some runs ended. A failing run counts under one heading only.
 *
 * @param runs includes the runs that hung
 * @param drifts the runs that passed, with other output than an undelayed run has
 */
public record Tally(int runs, int mismatches, int nans, int hangs, int errors, int drifts) {
    public static final Tally NONE = new Tally(0, 0, 0, 0, 0, 0);

    /** Leaves out the runs that tested nothing: skips and compile errors. */
    public static Tally of(List<Run> runs) {
        int passes = 0;
        int mismatches = 0;
        int nans = 0;
        int hangs = 0;
        int errors = 0;
        for (Run run : runs) {
            switch (run.verdict()) {
                case PASS -> passes++;
                case MISMATCH -> mismatches++;
                case NAN -> nans++;
                case HANG -> hangs++;
                case ERROR -> errors++;
                case SKIP, COMPILE_ERROR -> {}
            }
        }
        return new Tally(passes + mismatches + nans + hangs + errors, mismatches, nans, hangs, errors, 0);
    }

    Tally withDrifts(int count) {
        return new Tally(runs, mismatches, nans, hangs, errors, count);
    }

    public int failures() {
        return mismatches + nans + hangs + errors + drifts;
    }

    public double failureRate() {
        return runs == 0 ? 0 : (double) failures() / runs;
    }

    public Tally plus(Tally other) {
        return new Tally(
                runs + other.runs,
                mismatches + other.mismatches,
                nans + other.nans,
                hangs + other.hangs,
                errors + other.errors,
                drifts + other.drifts);
    }

    public Tally minus(Tally other) {
        return new Tally(
                runs - other.runs,
                mismatches - other.mismatches,
                nans - other.nans,
                hangs - other.hangs,
                errors - other.errors,
                drifts - other.drifts);
    }
}
