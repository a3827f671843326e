package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.Set;

/** How much evidence each question needs. */
final class Thresholds {
    private static final double CONFIRM_BELOW = 1e-4;
    /** Shared among all points. At most a tenth of them are ever checked, so a sweep errs once in a hundred at worst. */
    private static final double CONFIRM_BUDGET = 0.1;

    /** A live point counts for two, as each of its looks can make it a hit. */
    static final int LIVE_WEIGHT = 2;

    private static final double ANOTHER_HANG_BELOW = 1e-3;
    private static final double ELSEWHERE_BELOW = 0.01;
    private static final double HANG_ELSEWHERE_BELOW = 0.05;
    /** Strict, since several boards are tried, and a rare failure is confirmed where it happened to be frequent. */
    private static final double CLEAN_BELOW = 1e-3;

    private Thresholds() {}

    /**
     * For a new finding, or a new count of one.
     *
     * @param points how many the sweep tries
     * @param knownToHang whether this position already has a confirmed hang, so that one more needs fewer resets
     */
    static Check.Standard confirmation(long points, boolean knownToHang) {
        return new Check.Standard() {
            @Override
            public double level(Symptom symptom) {
                return symptom == Symptom.HANG && knownToHang
                        ? ANOTHER_HANG_BELOW
                        : Math.min(CONFIRM_BELOW, CONFIRM_BUDGET / (double) points);
            }

            @Override
            public boolean clears(Symptom symptom, Tally runs) {
                return true;
            }
        };
    }

    /**
     * For the one question whether a confirmed point also differs on another board.
     *
     * @param home its runs on the board that confirmed it
     */
    static Check.Standard elsewhere(Set<Symptom> shown, Tally home) {
        return new Check.Standard() {
            @Override
            public double level(Symptom symptom) {
                if (!shown.contains(symptom)) {
                    return 0;
                }
                return symptom == Symptom.HANG ? HANG_ELSEWHERE_BELOW : ELSEWHERE_BELOW;
            }

            @Override
            public boolean clears(Symptom symptom, Tally runs) {
                return symptom == Symptom.MASKING || symptom.chance(home, runs) < CLEAN_BELOW;
            }
        };
    }
}
