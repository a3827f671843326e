package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Rules.Metric;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.BoardGroup;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/** What a reader should know before trusting a bisect's answer. */
final class Warnings {
    private static final double DEVIATIONS = 3;
    /** Boards of one type differ by this share or more, however steady each of them is. */
    private static final double LEAST_NOISE = 0.01;

    private Warnings() {}

    static List<String> of(LevelSnapshot findings) {
        var warnings = new ArrayList<String>();
        Setting.baseNote(findings.history().range()).ifPresent(warnings::add);
        int badEnd = findings.history().graph().badEnd();
        for (int end : new int[] {Graph.GOOD_END, badEnd}) {
            String name = findings.rules().end(end == badEnd);
            nearThreshold(findings, end, name).ifPresent(warnings::add);
            if (findings.culprit().isPresent() && findings.belief().untestable().contains(end)) {
                warnings.add("The " + name + " could not be tested; the answer rests on the commits between.");
            }
        }
        if (findings.culprit().isPresent()) {
            int culprit = Objects.requireNonNull(findings.answer()).nodes().get(0);
            unconfirmed(findings, culprit).ifPresent(warnings::add);
        }
        endOnOneType(findings).ifPresent(warnings::add);
        failuresOfOneHost(findings).ifPresent(warnings::add);
        BoardGroup odd = findings.belief().odd();
        if (odd != null) {
            warnings.add(
                    "On " + odd.describe()
                            + " the test fails at a rate of its own, whatever the commit. The answer rests on the other boards.");
        }
        return warnings;
    }

    /** The ends may seem alike only because one of them never ran on the type of board that tells them apart. */
    private static Optional<String> endOnOneType(LevelSnapshot findings) {
        Answer answer = findings.answer();
        Answer.Reason reason = answer == null ? null : answer.reason();
        if (reason != Answer.Reason.BAD_END_IS_GOOD && reason != Answer.Reason.GOOD_END_IS_BAD) {
            return Optional.empty();
        }
        int end = reason == Answer.Reason.GOOD_END_IS_BAD
                ? Graph.GOOD_END
                : findings.history().graph().badEnd();
        Set<String> untried = boards(findings, it -> true, Board::type);
        untried.removeAll(boards(findings, it -> it.node() == end, Board::type));
        return untried.stream()
                .findFirst()
                .map(type -> "The " + findings.rules().end(end != Graph.GOOD_END) + " never ran on a board of type "
                        + type + ". If the type matters, give boards.type and bisect again.");
    }

    private static Optional<String> unconfirmed(LevelSnapshot findings, int culprit) {
        List<Reading> readings =
                scored(findings).filter(it -> it.node() == culprit).toList();
        if (readings.stream().allMatch(it -> it.board() == null && it.mark() == Mark.BAD)) {
            return Optional.of(
                    "The culprit is bad because it does not build or import. See in its log that the commit is at fault, and not a timeout or a download.");
        }
        return readings.size() > 1
                ? Optional.empty()
                : Optional.of("The culprit was " + Json.word(findings.rules().oriented(Mark.BAD))
                        + " once, and further tests of it gave no verdict.");
    }

    private static Optional<String> failuresOfOneHost(LevelSnapshot findings) {
        Answer answer = findings.answer();
        if (answer == null
                || findings.rules().findsFix()
                || (answer.reason() != Answer.Reason.GOOD_END_IS_BAD && answer.reason() != Answer.Reason.ENDS_ALIKE)) {
            return Optional.empty();
        }
        Set<String> hosts = boards(findings, it -> it.node() == Graph.GOOD_END, Board::host);
        boolean failed = scored(findings).anyMatch(it -> it.node() == Graph.GOOD_END && it.failures() > 0);
        return failed && hosts.size() == 1
                ? Optional.of("The good end failed on " + String.join("", hosts)
                        + ", and no other host tested it. The fault may be that host's.")
                : Optional.empty();
    }

    private static Stream<Reading> scored(LevelSnapshot findings) {
        return findings.probes().stream().map(Probe::reading).filter(it -> it.mark() != Mark.UNTESTABLE);
    }

    private static Set<String> boards(LevelSnapshot findings, Predicate<Reading> which, Function<Board, String> trait) {
        return scored(findings)
                .filter(which)
                .flatMap(it -> Stream.ofNullable(it.board()))
                .map(trait)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Optional<String> nearThreshold(LevelSnapshot findings, int end, String name) {
        Metric metric = findings.rules().metric();
        Double threshold = metric == null ? null : metric.threshold();
        if (threshold == null) {
            return Optional.empty();
        }
        return findings.probesOf(end)
                .flatMap(probe -> probe.reading().values().stream())
                .min(Comparator.comparingDouble(value -> Math.abs(value - threshold)))
                .flatMap(value -> {
                    double noise = Math.max(
                            LEAST_NOISE * Math.abs(threshold), DEVIATIONS * spread(findings, value, threshold));
                    return Math.abs(value - threshold) >= noise
                            ? Optional.empty()
                            : Optional.of("The " + name + " measured " + Formats.number(value)
                                    + ", within the noise (about " + Formats.rounded(noise) + ") of the threshold "
                                    + Formats.number(threshold) + ", so a verdict could flip. Move the threshold"
                                    + " between the ends, or leave it out to calibrate each board.");
                });
    }

    /** The standard deviation of the values that lie on the same side of the threshold as this one. */
    private static double spread(LevelSnapshot findings, double value, double threshold) {
        double[] alike = findings.probes().stream()
                .flatMap(probe -> probe.reading().values().stream())
                .mapToDouble(Double::doubleValue)
                .filter(other -> (other < threshold) == (value < threshold))
                .toArray();
        return alike.length < 2 ? 0 : StandardDeviation.of(alike).getAsDouble();
    }
}
