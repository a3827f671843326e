package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;

/**
 * A noisy metric: the logarithm of a value is its board's level, plus a step on bad commits, plus normal noise. The
 * levels, the step and the noise are all unknown. Only differences within one board are evidence.
 */
final class StepModel implements Model {
    private static final double STEP_SPACING = 1.15;
    private static final double LARGEST_STEP = 5;
    /** One imagined run with this much noise, so that a metric without any still has a finite likelihood. */
    private static final double LEAST_NOISE = 0.002;
    /** One run settles a commit at this many deviations; a larger step is no reason to probe differently. */
    private static final double CLEAR_SIGNAL = 8;

    /** One board's runs. Its losses are counted from its first, which keeps the sums small. */
    private static final class Series {
        private final double origin;
        private final List<Integer> nodes = new ArrayList<>();
        private final List<Double> losses = new ArrayList<>();
        private double sum;
        private double squares;

        Series(double origin) {
            this.origin = origin;
        }
    }

    /** Sums of products around each board's mean, where x is 1 on a bad commit and y is the loss. */
    private record Moments(double xx, double xy, double badShare) {}

    private final double sign;
    private final double[] steps;
    private final Map<String, Series> boards = new LinkedHashMap<>();
    private int runs;
    private double yy = LEAST_NOISE * LEAST_NOISE;

    StepModel(boolean falling, double leastChange) {
        sign = falling ? -1 : 1;
        steps = DoubleStream.iterate(Math.log1p(leastChange), step -> step < LARGEST_STEP, step -> step * STEP_SPACING)
                .toArray();
    }

    @Override
    public void add(Reading reading) {
        Board board = reading.board();
        if (board == null) {
            return;
        }
        for (double value : reading.values()) {
            double level = sign * Math.log(value);
            Series series = boards.computeIfAbsent(board.id(), unused -> new Series(level));
            double loss = level - series.origin;
            series.nodes.add(reading.node());
            series.losses.add(loss);
            series.sum += loss;
            series.squares += loss * loss;
            runs++;
        }
        yy = LEAST_NOISE * LEAST_NOISE;
        for (Series series : boards.values()) {
            yy += series.squares - series.sum * series.sum / series.nodes.size();
        }
    }

    private Moments moments(IntPredicate bad) {
        double xx = 0;
        double xy = 0;
        double allBad = 0;
        for (Series series : boards.values()) {
            int size = series.nodes.size();
            double count = 0;
            double sum = 0;
            for (int i = 0; i < size; i++) {
                if (bad.test(series.nodes.get(i))) {
                    count++;
                    sum += series.losses.get(i);
                }
            }
            xx += count - count * count / size;
            xy += sum - count * series.sum / size;
            allBad += count;
        }
        return new Moments(xx, xy, (allBad + 0.5) / (runs + 1));
    }

    private double freedom() {
        return runs - boards.size() + 1.0;
    }

    @Override
    public Fit fit(IntPredicate bad) {
        Moments moments = moments(bad);
        double[] residuals = new double[steps.length];
        double least = Double.MAX_VALUE;
        for (int i = 0; i < steps.length; i++) {
            residuals[i] = yy - 2 * steps[i] * moments.xy() + steps[i] * steps[i] * moments.xx();
            least = Math.min(least, residuals[i]);
        }
        double total = 0;
        double signal = 0;
        for (int i = 0; i < steps.length; i++) {
            double weight = Math.exp(freedom() / 2 * Math.log(least / residuals[i]));
            total += weight;
            signal += weight * Math.min(CLEAR_SIGNAL, steps[i] / Math.sqrt(residuals[i] / freedom()));
        }
        signal /= total;
        // Results are in deviations from the mean of the runs so far, since that is all that is known of the level.
        return new Fit(
                Math.log(total / steps.length) - freedom() / 2 * Math.log(least),
                -signal * moments.badShare(),
                signal * (1 - moments.badShare()));
    }

    @Override
    public Fit fitNone() {
        return new Fit(-freedom() / 2 * Math.log(yy), 0, 0);
    }

    @Override
    public Belief.Effect effect(IntPredicate bad) {
        Moments moments = moments(bad);
        return new Belief.Effect(null, null, moments.xx() > 0 ? Math.expm1(sign * moments.xy() / moments.xx()) : null);
    }

    @Override
    public double noise(double expected) {
        return 1;
    }

    @Override
    public double doubt(double expected) {
        return -expected * expected;
    }

    @Override
    public boolean calibrates() {
        return true;
    }
}
