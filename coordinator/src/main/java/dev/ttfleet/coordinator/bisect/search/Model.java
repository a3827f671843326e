package dev.ttfleet.coordinator.bisect.search;

import java.util.function.IntPredicate;

/** How noisy readings come about, with every unknown but the culprit integrated out. */
interface Model {
    void add(Reading reading);

    /** Supposes a regression that makes just these nodes bad. */
    Fit fit(IntPredicate bad);

    /** Supposes that all nodes behave alike. */
    Fit fitNone();

    Outlook.Effect effect(IntPredicate bad);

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
    record Fit(double logLikelihood, double ifGood, double ifBad) {}
}
