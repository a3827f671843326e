package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Leg;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Link;
import dev.ttfleet.coordinator.bisect.pins.Failure;
import dev.ttfleet.coordinator.job.Conclusion;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says where a whole bisect stands and how it ended, from its descents.
 *
 * @param notes warnings that are about no descent
 */
public record BisectSummary(BisectSnapshot snapshot, List<String> notes) {
    DescentSummary main() {
        return new DescentSummary(snapshot.main());
    }

    Stream<DescentSummary> descents() {
        return snapshot.descents().stream().map(DescentSummary::new);
    }

    List<Leg> legs() {
        return snapshot.descents().stream()
                .flatMap(descent -> descent.legs().stream())
                .toList();
    }

    Optional<TestsSummary> tests() {
        return Optional.ofNullable(snapshot.tests()).map(TestsSummary::new);
    }

    /** For one that has ended. */
    public Conclusion conclusion() {
        if (tests().isPresent()) {
            return tests().orElseThrow().conclusion();
        }
        Conclusion own = main().conclusion().orElseThrow();
        String steps = snapshot.steps().stream()
                .map(step -> named(step.descent().culprit().orElseThrow())
                        + change(step).map(it -> " (" + it + ")").orElse(""))
                .collect(Collectors.joining("; "));
        if (snapshot.main().culprit().isEmpty() && !steps.isEmpty()) {
            return new Conclusion(
                    own.outcome(), own.standing(), own.message() + " The metric also changes at " + steps + ".");
        }
        if (snapshot.steps().size() < 2) {
            return own;
        }
        return new Conclusion(
                "found",
                Conclusion.Standing.CLEAN,
                "The metric changes in " + snapshot.steps().size() + " steps, oldest first: " + steps
                        + ". The largest is "
                        + DescentSummary.named(snapshot.main().culprit().orElseThrow()) + ".");
    }

    static String named(Link link) {
        return DescentSummary.named(link) + " \"" + link.commit().subject() + "\" by "
                + link.commit().author();
    }

    static Optional<String> change(BisectSnapshot.MetricStep step) {
        return Optional.ofNullable(step.change()).map(BisectSummary::signed);
    }

    private static String signed(double fraction) {
        return (fraction < 0 ? "-" : "+") + Formats.percent(Math.abs(fraction));
    }

    public Progress progress() {
        if (snapshot.descents().size() == 1 && tests().isEmpty()) {
            Progress own = main().progress();
            return new Progress(own.done(), own.total(), own.noun(), own.stage(), warnings());
        }
        Stream<DescentSnapshot> running = tests().map(TestsSummary::searching)
                .orElseGet(() -> snapshot.descents().stream().filter(it -> it.end() == null));
        List<Progress> open =
                running.map(it -> new DescentSummary(it).progress()).toList();
        long done = totals().probes();
        String stage = tests().map(TestsSummary::stage)
                .orElse(Nouns.count(snapshot.steps().size(), "step") + " found"
                        + open.stream().findFirst().map(it -> "; " + it.stage()).orElse(""));
        return new Progress(
                done,
                done + open.stream().mapToLong(it -> it.total() - it.done()).sum(),
                "probes",
                stage,
                warnings());
    }

    /** The descent whose answer is the job's. Where each test has its own, there is one only if a single commit broke them. */
    Optional<DescentSnapshot> answering() {
        return tests().isEmpty()
                ? Optional.of(snapshot.main())
                : tests().filter(it -> snapshot.ended())
                        .map(TestsSummary::byCulprit)
                        .filter(it -> it.size() == 1)
                        .map(it -> it.get(0).get(0).descent());
    }

    /** Groups of tests share those from before they divided. */
    Stream<Failure> failures() {
        return descents().flatMap(DescentSummary::failures).distinct();
    }

    long fixerCalls() {
        return failures()
                .filter(failure -> failure.fix().isPresent())
                .map(Failure::attempt)
                .distinct()
                .count();
    }

    long fixerCallsSaved() {
        return descents().flatMap(DescentSummary::mendedWithoutFixer).distinct().count();
    }

    Totals totals() {
        return Totals.of(
                legs().stream().flatMap(leg -> leg.findings().probes().stream()).toList());
    }

    List<String> warnings() {
        var warnings = new LinkedHashSet<>(notes);
        descents()
                .filter(it -> it.snapshot().culprit().isPresent() || tests().isEmpty())
                .forEach(it -> warnings.addAll(it.warnings()));
        if (tests().isEmpty()) {
            descents()
                    .skip(1)
                    .filter(it -> it.snapshot().end() != null
                            && it.snapshot().ownCulprit().isEmpty()
                            && !it.snapshot().lastSearch().alike())
                    .forEach(it -> warnings.add("The search for another step has no answer: "
                            + it.conclusion().orElseThrow().message()));
        }
        Double rest = snapshot.unexplained();
        if (rest != null) {
            warnings.add("The ends differ by " + signed(rest) + " more than the steps that were found add up to.");
        }
        return List.copyOf(warnings);
    }
}
