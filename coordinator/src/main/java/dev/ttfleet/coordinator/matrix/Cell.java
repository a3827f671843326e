package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.statistics.descriptive.Median;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one combination of values.
 *
 * @param samples the runs that count, by their number from 0
 * @param tests how each of its tests did, by name
 * @param variants the different outputs that its passing runs left, by hash
 * @param trouble why some run could not be done, if that happened
 */
record Cell(
        int index,
        SortedMap<Integer, Sample> samples,
        SortedMap<String, Score> tests,
        Map<String, Variant> variants,
        @Nullable String trouble) {
    private static final List<Map.Entry<String, Function<Board, String>>> PLACES = List.of(
            Map.entry("architecture", Board::arch),
            Map.entry("board type", Board::type),
            Map.entry("host", Board::host),
            Map.entry("board", Board::id));

    /** One run, less what is tallied elsewhere. {@code output} is the hash of its variant, if it has one. */
    record Sample(
            Verdict verdict,
            @Nullable Integer exitCode,
            @Nullable String evidence,
            Duration time,
            Map<String, Double> metrics,
            @Nullable String output,
            Board board,
            String attempt) {}

    record Score(int passes, int failures) {
        static Score of(Verdict verdict) {
            return new Score(verdict == Verdict.PASS ? 1 : 0, failed(verdict) ? 1 : 0);
        }

        Score plus(Score other) {
            return new Score(passes + other.passes, failures + other.failures);
        }

        Score minus(Score other) {
            return new Score(passes - other.passes, failures - other.failures);
        }
    }

    /** An output, as each file's hash by its path, and the number of runs that left it. */
    record Variant(String hash, Map<String, String> files, int runs) {}

    static boolean failed(Verdict verdict) {
        return verdict != Verdict.PASS && verdict != Verdict.SKIP;
    }

    static String id(int cell) {
        return "cell-" + (cell + 1);
    }

    long count(Verdict verdict) {
        return samples.values().stream()
                .filter(sample -> sample.verdict() == verdict)
                .count();
    }

    Score score() {
        return samples.values().stream()
                .map(sample -> Score.of(sample.verdict()))
                .reduce(new Score(0, 0), Score::plus);
    }

    Optional<Sample> firstFailure() {
        return samples.values().stream()
                .filter(sample -> failed(sample.verdict()))
                .findFirst();
    }

    boolean unstable() {
        return variants.size() > 1;
    }

    /** For an unstable cell, the widest kind of place, such as "host", within which its output never changed. */
    Optional<String> differsBy() {
        List<Sample> hashed =
                samples.values().stream().filter(it -> it.output() != null).toList();
        return PLACES.stream()
                .filter(place -> {
                    var outputs = hashed.stream()
                            .collect(Collectors.groupingBy(
                                    it -> place.getValue().apply(it.board()),
                                    Collectors.mapping(Sample::output, Collectors.toSet())));
                    return unstable()
                            && outputs.size() < hashed.size()
                            && outputs.values().stream().allMatch(it -> it.size() == 1);
                })
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** The commonest first. */
    List<Variant> variantsByShare() {
        return variants.values().stream()
                .sorted(Comparator.comparingInt(Variant::runs).reversed())
                .toList();
    }

    /** A metric's value in each run that passed and printed it. */
    SortedMap<Integer, Double> values(String metric) {
        SortedMap<Integer, Double> values = new TreeMap<>();
        samples.forEach((run, sample) -> {
            Double value = sample.metrics().get(metric);
            if (value != null && Double.isFinite(value) && sample.verdict() == Verdict.PASS) {
                values.put(run, value);
            }
        });
        return values;
    }

    Optional<Double> median(String metric) {
        double[] all = values(metric).values().stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
        return all.length == 0
                ? Optional.empty()
                : Optional.of(Median.withDefaults().evaluate(all));
    }
}
