package dev.ttfleet.coordinator.sweep.discover;

import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/** A version's undelayed runs on one architecture, before any point. */
final class FirstRuns {
    private static final int TRIES = 3;

    private final List<Result> plain = new ArrayList<>();
    private final List<Result> labelled = new ArrayList<>();

    void add(Result result, boolean withLabels) {
        (withLabels ? labelled : plain).add(result);
    }

    /** Drops the long lists of headers once they are scanned, since a suite holds thousands of searches. */
    void forgetSources() {
        plain.replaceAll(it -> new Result(
                it.outcome(),
                it.reason(),
                it.runs(),
                it.timings(),
                new Compiled(
                        null,
                        List.of(),
                        it.compiled().kernels(),
                        it.compiled().images().stream()
                                .map(image -> new Compiled.Image(
                                        image.kernel(), image.processor(), Map.of(), false, List.of(), Map.of()))
                                .toList()),
                null));
    }

    /** The number of the next try; empty if none is needed. A run that fails may have stopped before its last kernel. */
    OptionalInt nextTry(boolean withLabels) {
        List<Result> made = withLabels ? labelled : plain;
        boolean enough = withLabels ? images().isEmpty() || labelledRun().isPresent() : passed();
        return enough || made.size() >= TRIES ? OptionalInt.empty() : OptionalInt.of(made.size());
    }

    boolean passed() {
        return plain.stream().anyMatch(FirstRuns::passed);
    }

    private static boolean passed(Result result) {
        return result.runs().stream().anyMatch(run -> run.verdict() == Verdict.PASS);
    }

    /** The run that got furthest. */
    private Optional<Result> best() {
        return plain.stream()
                .max(Comparator.comparing((Result it) -> passed(it))
                        .thenComparing(it -> it.compiled().kernels().size()));
    }

    List<Compiled.Kernel> kernels() {
        return best().map(it -> it.compiled().kernels()).orElse(List.of());
    }

    List<Compiled.Image> images() {
        return best().map(it -> it.compiled().images()).orElse(List.of());
    }

    /** A run with labels that compiled all that the first did. Only in such a one does a missing label prove a site dead. */
    Optional<Result> labelledRun() {
        return labelled.stream()
                .filter(it -> UnitReading.of(it).trouble() == null
                        && (passed(it) || it.compiled().images().size() >= images().size()))
                .findFirst();
    }

    /** What the last run came to, if it did not pass. */
    Optional<String> failure() {
        UnitReading last = UnitReading.of(plain.get(plain.size() - 1));
        return passed()
                ? Optional.empty()
                : Optional.of(Objects.requireNonNullElse(
                        last.trouble(), Objects.requireNonNullElse(last.evidence(), "it failed")));
    }

    /** The run with labels has a point's runs and a compile, so it takes about as long. */
    Duration pointTime(int runs) {
        return labelledRun()
                .map(it -> it.timings().test())
                .orElseGet(() ->
                        best().map(it -> it.timings().test().multipliedBy(runs)).orElse(Duration.ZERO));
    }
}
