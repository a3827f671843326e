package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** Whether a first measurement is worth fresh runs. It errs towards yes, since only those runs make a finding. */
final class Suspicion {
    private static final double SUSPECT_BELOW = 0.1;
    private static final double STANDS_OUT_BELOW = 0.05;
    private static final double EVIDENT_BELOW = 0.01;

    private Suspicion() {}

    /** One board's short baseline may have been unlucky, so a point that stands out of all boards' is suspect too. */
    static Set<Symptom> of(Tally point, BoardBaseline boardBaseline) {
        Set<Symptom> symptoms = against(point, boardBaseline.tally());
        Control control = boardBaseline.control();
        if (point.failures() > 0 && symptoms.isEmpty() && !control.isSick(boardBaseline)) {
            Stream.of(Symptom.values())
                    .filter(it -> it != Symptom.MASKING && it.chance(point, control.total()) < STANDS_OUT_BELOW)
                    .forEach(symptoms::add);
        }
        return symptoms;
    }

    /** The ways in which a first measurement is unlike a baseline, enough to be worth fresh runs. */
    static Set<Symptom> against(Tally point, Tally baseline) {
        Set<Symptom> symptoms = EnumSet.noneOf(Symptom.class);
        for (Symptom symptom : Symptom.values()) {
            boolean novel = symptom != Symptom.MASKING && symptom.in(point) > 0 && symptom.in(baseline) == 0;
            if (novel || symptom.chance(point, baseline) < SUSPECT_BELOW) {
                symptoms.add(symptom);
            }
        }
        return symptoms;
    }

    /** Whether a longer baseline could hardly clear the point. */
    static boolean evident(Tally point, Tally baseline) {
        return Stream.of(Symptom.values()).anyMatch(it -> it.chance(point, baseline) < EVIDENT_BELOW);
    }
}
