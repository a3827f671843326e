package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.coordinator.bisect.search.Model.Fit;
import java.util.Arrays;
import java.util.stream.IntStream;

/** How well failure rates explain counts of runs, summed over a grid of rates. */
final class Rates {
    private static final double[] RATES = {
        0.0005, 0.005, 0.01, 0.02, 0.035, 0.06, 0.1, 0.15, 0.22, 0.3, 0.4, 0.52, 0.65, 0.8, 0.92, 0.995
    };
    /** Most tests that people bisect did not fail at all before, or seldom. */
    private static final double[] GOOD_PRIOR = {
        0.3, 0.08, 0.09, 0.1, 0.09, 0.08, 0.07, 0.06, 0.045, 0.035, 0.02, 0.015, 0.01, 0.005, 0, 0
    };
    /** A smaller rise in the odds of failing is no regression; without a floor, no run could ever rule one out. */
    private static final double LEAST_ODDS_RATIO = 3;

    private static final double LEAST_BAD_RATE = 0.03;
    private static final int N = RATES.length;
    private static final double[] LOG_FAIL = Arrays.stream(RATES).map(Math::log).toArray();
    private static final double[] LOG_PASS =
            Arrays.stream(RATES).map(rate -> Math.log1p(-rate)).toArray();
    /** For each good rate, the lowest bad rate that goes with it. All from there up are equally likely. */
    private static final int[] LOWEST_BAD =
            IntStream.range(0, N).map(Rates::lowestBad).toArray();

    record Count(int runs, int failures) {
        Count plus(Count other) {
            return new Count(runs + other.runs, failures + other.failures);
        }

        Count minus(Count other) {
            return new Count(runs - other.runs, failures - other.failures);
        }
    }

    private Rates() {}

    private static int lowestBad(int good) {
        double least = Math.log(LEAST_ODDS_RATIO) + LOG_FAIL[good] - LOG_PASS[good];
        return IntStream.range(0, N)
                .filter(bad -> RATES[bad] >= LEAST_BAD_RATE && LOG_FAIL[bad] - LOG_PASS[bad] >= least)
                .findFirst()
                .orElse(N - 1);
    }

    /** Supposes that the bad runs fail at a higher rate than the good ones. */
    static Fit rising(Count good, Count bad) {
        double[] ofGood = new double[N];
        double[] ofBad = new double[N];
        double scale = likelihoods(good, ofGood) + likelihoods(bad, ofBad);
        double[] above = new double[N + 1];
        double[] rateAbove = new double[N + 1];
        for (int i = N - 1; i >= 0; i--) {
            above[i] = above[i + 1] + ofBad[i];
            rateAbove[i] = rateAbove[i + 1] + ofBad[i] * RATES[i];
        }
        double total = 0;
        double goodRate = 0;
        double badRate = 0;
        for (int i = 0; i < N; i++) {
            double weight = GOOD_PRIOR[i] * ofGood[i] / (N - LOWEST_BAD[i]);
            total += weight * above[LOWEST_BAD[i]];
            goodRate += weight * above[LOWEST_BAD[i]] * RATES[i];
            badRate += weight * rateAbove[LOWEST_BAD[i]];
        }
        return new Fit(scale + Math.log(total), goodRate / total, badRate / total);
    }

    /** Supposes one rate. */
    static Fit steady(Count all) {
        double[] of = new double[N];
        double scale = likelihoods(all, of);
        double total = 0;
        double rate = 0;
        for (int i = 0; i < N; i++) {
            double weight = (GOOD_PRIOR[i] + 1.0 / N) / 2 * of[i];
            total += weight;
            rate += weight * RATES[i];
        }
        return new Fit(scale + Math.log(total), rate / total, rate / total);
    }

    /** Fills in each rate's likelihood as a share of the greatest, whose logarithm it returns. None is quite zero. */
    private static double likelihoods(Count count, double[] out) {
        double most = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < N; i++) {
            out[i] = count.failures() * LOG_FAIL[i] + (count.runs() - count.failures()) * LOG_PASS[i];
            most = Math.max(most, out[i]);
        }
        for (int i = 0; i < N; i++) {
            out[i] = Math.exp(Math.max(-300, out[i] - most));
        }
        return most;
    }
}
