package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Rules;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How much a metric differs between two commits, on the boards that measured both.
 *
 * @param log the logarithm of their ratio
 * @param variance of {@code log}; infinite where no board has repeated a run
 */
record Difference(double log, double variance) {
    static Optional<Difference> between(LevelSnapshot search, String older, String newer) {
        Map<String, DoubleSummaryStatistics> before =
                byBoard(search, search.history().node(older));
        Map<String, DoubleSummaryStatistics> after =
                byBoard(search, search.history().node(newer));
        double weights = 0;
        double sum = 0;
        for (Map.Entry<String, DoubleSummaryStatistics> board : before.entrySet()) {
            DoubleSummaryStatistics old = board.getValue();
            DoubleSummaryStatistics now = after.get(board.getKey());
            if (now != null) {
                double weight = 1 / (1.0 / old.getCount() + 1.0 / now.getCount());
                weights += weight;
                sum += weight * (now.getAverage() - old.getAverage());
            }
        }
        return weights == 0 ? Optional.empty() : Optional.of(new Difference(sum / weights, noise(search) / weights));
    }

    private record Sample(String board, double log) {}

    private static Stream<Sample> values(LevelSnapshot search, int node) {
        return search.probesOf(node)
                .map(Probe::reading)
                .flatMap(reading -> Stream.ofNullable(reading.board())
                        .flatMap(board -> reading.values().stream()
                                .filter(value -> value > 0)
                                .map(value -> new Sample(board.id(), Math.log(value)))));
    }

    private static Map<String, DoubleSummaryStatistics> byBoard(LevelSnapshot search, int node) {
        return values(search, node)
                .collect(Collectors.groupingBy(Sample::board, TreeMap::new, Collectors.summarizingDouble(Sample::log)));
    }

    /** The variance of one run, from the runs that a board has repeated at a commit. */
    private static double noise(LevelSnapshot search) {
        double squares = 0;
        long freedom = 0;
        for (int node : search.probes().stream()
                .mapToInt(probe -> probe.reading().node())
                .distinct()
                .toArray()) {
            Map<String, DoubleSummaryStatistics> boards = byBoard(search, node);
            squares += values(search, node)
                    .mapToDouble(it -> Math.pow(
                            it.log()
                                    - Objects.requireNonNull(boards.get(it.board()))
                                            .getAverage(),
                            2))
                    .sum();
            freedom += boards.values().stream()
                    .mapToLong(board -> board.getCount() - 1)
                    .sum();
        }
        return freedom == 0 ? Double.POSITIVE_INFINITY : squares / freedom;
    }

    Difference minus(Difference other) {
        return new Difference(log - other.log, variance + other.variance);
    }

    double fraction() {
        return Math.expm1(log);
    }

    /** Whether it is a change of the kind that is sought, and beyond either its noise or {@code anyway}. */
    boolean counts(Rules rules, double anyway) {
        double size = rules.seeksFall() ? -log : log;
        return size > Math.log1p(Objects.requireNonNull(rules.metric()).minChange())
                && size > Math.min(2 * Math.sqrt(variance), anyway);
    }
}
