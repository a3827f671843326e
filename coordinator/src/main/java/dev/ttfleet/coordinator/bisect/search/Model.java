package dev.ttfleet.coordinator.bisect.search;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;

/** How noisy readings come about, with every unknown but the culprit integrated out. */
interface Model {
    void add(Reading reading);

    /** Supposes a regression that makes just these nodes bad. */
    Fit fit(IntPredicate bad);

    /** Supposes that all nodes behave alike. */
    Fit fitNone();

    Belief.Effect effect(IntPredicate bad);

    /** The variance of one run, where its expected result is this. */
    double noise(double expected);

    /** A concave measure of doubt about a run. What the suppositions' disagreement adds to it is what the run tells. */
    double doubt(double expected);

    /** Whether each board has a level of its own, which takes a run of both ends on it to learn. */
    boolean calibrates();

    /**
     * How well a supposition explains the readings.
     *
     * @param ifGood the result that it expects from one more run of a good commit
     */
    record Fit(double logLikelihood, double ifGood, double ifBad, List<Oddness> odd) {
        Fit(double logLikelihood, double ifGood, double ifBad) {
            this(logLikelihood, ifGood, ifBad, List.of());
        }

        /** This fit on a mix of boards. {@code share} gives each group's part of the mix. */
        Fit on(ToDoubleFunction<BoardGroup> share) {
            double good = ifGood;
            double bad = ifBad;
            for (Oddness each : odd) {
                double weight = each.probability() * share.applyAsDouble(each.place());
                good += weight * (each.own() - each.rest().ifGood());
                bad += weight * (each.own() - each.rest().ifBad());
            }
            return new Fit(logLikelihood, good, bad, odd);
        }
    }

    /**
     * The case, under one supposition, that a place's runs say nothing of the commits.
     *
     * @param own the result that is then expected there
     * @param rest the fit of the other boards' runs
     */
    record Oddness(BoardGroup place, double probability, double own, Fit rest) {}
}
