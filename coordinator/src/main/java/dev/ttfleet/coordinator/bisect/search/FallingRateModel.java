package dev.ttfleet.coordinator.bisect.search;

import java.util.function.IntPredicate;

/** A flaky test that was mended: a {@link RateModel} in which the commits before the culprit are the ones that fail more. */
final class FallingRateModel implements Model {
    private final RateModel rising = new RateModel();

    @Override
    public void add(Reading reading) {
        rising.add(reading);
    }

    @Override
    public Fit fit(IntPredicate bad) {
        return swapped(rising.fit(bad.negate()));
    }

    private static Fit swapped(Fit fit) {
        return new Fit(
                fit.logLikelihood(),
                fit.ifBad(),
                fit.ifGood(),
                fit.odd().stream()
                        .map(it -> new Oddness(it.place(), it.probability(), it.own(), swapped(it.rest())))
                        .toList());
    }

    @Override
    public Fit fitNone() {
        return rising.fitNone();
    }

    @Override
    public Belief.Effect effect(IntPredicate bad) {
        Fit fit = fit(bad);
        return new Belief.Effect(fit.ifGood(), fit.ifBad(), null);
    }

    @Override
    public double noise(double rate) {
        return rising.noise(rate);
    }

    @Override
    public double doubt(double rate) {
        return rising.doubt(rate);
    }

    @Override
    public boolean calibrates() {
        return false;
    }
}
