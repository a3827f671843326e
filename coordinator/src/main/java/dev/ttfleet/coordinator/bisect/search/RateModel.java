package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.bisect.search.Rates.Count;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * A flaky test: good commits fail at one unknown rate, and bad ones at a higher one. One place may be <em>odd</em>, and
 * fail at a rate of its own on every commit: a faulty host, or a type of board on which the regression does not show.
 */
final class RateModel implements Model {
    /** The odds of one host or type being odd. They are above the doubt that an answer may have, so it must rule that out. */
    private static final double ODDS = 0.15;

    private static final double ODDS_OF_A_BOARD = 0.02;

    /** Only the places with the most failures, and as many with the most runs, have had enough say to mislead. */
    private static final int WEIGHTIEST = 8;

    /** The runs of one place, or of all. */
    private static final class Tally {
        private final Map<Integer, Count> byNode = new LinkedHashMap<>();
        private Count total = new Count(0, 0);
        private Fit ifOdd = Rates.steady(total);

        void add(Reading reading) {
            var count = new Count(reading.runs(), reading.failures());
            byNode.merge(reading.node(), count, Count::plus);
            total = total.plus(count);
            ifOdd = Rates.steady(total);
        }

        Count of(IntPredicate nodes) {
            var sum = new Count(0, 0);
            for (Map.Entry<Integer, Count> each : byNode.entrySet()) {
                if (nodes.test(each.getKey())) {
                    sum = sum.plus(each.getValue());
                }
            }
            return sum;
        }
    }

    private final Tally all = new Tally();
    private final Map<BoardGroup, Tally> places = new LinkedHashMap<>();
    private List<Map.Entry<BoardGroup, Tally>> mayBeOdd = List.of();
    private int runsOnBoards;

    @Override
    public void add(Reading reading) {
        all.add(reading);
        Board board = reading.board();
        if (board != null) {
            runsOnBoards += reading.runs();
            BoardGroup.around(board)
                    .forEach(place ->
                            places.computeIfAbsent(place, unused -> new Tally()).add(reading));
            mayBeOdd = Stream.concat(weightiest(Count::failures), weightiest(Count::runs))
                    .distinct()
                    .toList();
        }
    }

    /** A place that has had every run has no rest of the fleet to differ from. */
    private Stream<Map.Entry<BoardGroup, Tally>> weightiest(ToIntFunction<Count> weight) {
        return places.entrySet().stream()
                .filter(place -> place.getValue().total.runs() < runsOnBoards)
                .sorted(Comparator.comparingInt(place -> -weight.applyAsInt(place.getValue().total)))
                .limit(WEIGHTIEST);
    }

    @Override
    public Fit fit(IntPredicate bad) {
        Count ofBad = all.of(bad);
        Count ofGood = all.total.minus(ofBad);
        return mix(Rates.rising(ofGood, ofBad), odd -> {
            Count oddBad = odd.of(bad);
            return Rates.rising(ofGood.minus(odd.total.minus(oddBad)), ofBad.minus(oddBad));
        });
    }

    @Override
    public Fit fitNone() {
        return mix(Rates.steady(all.total), odd -> Rates.steady(all.total.minus(odd.total)));
    }

    /** Weighs the fit of all runs against the fits without each place. */
    private Fit mix(Fit pooled, Function<Tally, Fit> without) {
        int size = mayBeOdd.size();
        Fit[] fits = new Fit[size + 1];
        double[] weights = new double[size + 1];
        fits[size] = pooled;
        weights[size] = pooled.logLikelihood();
        double most = weights[size];
        for (int i = 0; i < size; i++) {
            Tally odd = mayBeOdd.get(i).getValue();
            fits[i] = without.apply(odd);
            weights[i] = fits[i].logLikelihood() + odd.ifOdd.logLikelihood();
            most = Math.max(most, weights[i]);
        }
        double total = 0;
        double ifGood = 0;
        double ifBad = 0;
        for (int i = 0; i <= size; i++) {
            weights[i] = Math.exp(weights[i] - most)
                    * (i == size ? 1 : odds(mayBeOdd.get(i).getKey()));
            total += weights[i];
            ifGood += weights[i] * fits[i].ifGood();
            ifBad += weights[i] * fits[i].ifBad();
        }
        var odd = new ArrayList<Oddness>();
        for (int i = 0; i < size; i++) {
            odd.add(new Oddness(
                    mayBeOdd.get(i).getKey(),
                    weights[i] / total,
                    mayBeOdd.get(i).getValue().ifOdd.ifGood(),
                    fits[i]));
        }
        return new Fit(most + Math.log(total), ifGood / total, ifBad / total, odd);
    }

    private static double odds(BoardGroup place) {
        return place.kind() == BoardGroup.Kind.BOARD ? ODDS_OF_A_BOARD : ODDS;
    }

    @Override
    public Belief.Effect effect(IntPredicate bad) {
        Fit fit = fit(bad);
        return new Belief.Effect(fit.ifGood(), fit.ifBad(), null);
    }

    @Override
    public double noise(double rate) {
        return rate * (1 - rate);
    }

    @Override
    public double doubt(double rate) {
        return -rate * Math.log(rate) - (1 - rate) * Math.log(1 - rate);
    }

    @Override
    public boolean calibrates() {
        return false;
    }
}
