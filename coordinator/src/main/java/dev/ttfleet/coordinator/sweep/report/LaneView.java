package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.coordinator.sweep.plan.Series;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One series on one architecture.
 *
 * @param arch empty until a board has reported
 * @param measurements one for each of the series' counts
 * @param settled whether every count has run and every hit has been checked
 */
public record LaneView(
        Series series,
        String arch,
        List<Measurement> measurements,
        boolean dead,
        boolean settled,
        List<FindingView> findings,
        List<CheckView> checks) {
    public List<Integer> countsWhere(Predicate<Measurement> test) {
        return IntStream.range(0, measurements.size())
                .filter(it -> test.test(measurements.get(it)))
                .mapToObj(series.counts()::get)
                .toList();
    }
}
