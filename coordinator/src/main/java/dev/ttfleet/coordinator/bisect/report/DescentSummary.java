package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.pins.BuildStep;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Leg;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Link;
import dev.ttfleet.coordinator.bisect.pins.Failure;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import dev.ttfleet.coordinator.bisect.pins.Pin;
import dev.ttfleet.coordinator.bisect.pins.Recipe;
import dev.ttfleet.coordinator.bisect.pins.Uplift;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Conclusion;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says where a bisect stands, how it ended, and what its repairs cost. */
public record DescentSummary(DescentSnapshot snapshot) {
    public Optional<Conclusion> conclusion() {
        if (snapshot.end() == null) {
            return Optional.empty();
        }
        return Optional.of(
                snapshot.culprit().isPresent()
                        ? new Conclusion("found", Conclusion.Standing.CLEAN, found())
                        : new Conclusion(
                                lastAnswer().reason().outcome(),
                                Conclusion.Standing.FINDING,
                                (route(snapshot.chain()) + " " + lastExplanation()).strip()));
    }

    /** The report's word for why it ended. */
    @Nullable
    String reason() {
        DescentSnapshot.End end = snapshot.end();
        return end == null
                ? null
                : Json.word(
                        end == DescentSnapshot.End.OPEN || end == DescentSnapshot.End.BOTTOM
                                ? lastAnswer().reason()
                                : end);
    }

    private String found() {
        if (snapshot.nesting().pins().isEmpty()) {
            return lastExplanation();
        }
        List<Link> chain = snapshot.chain();
        Link culprit = chain.get(chain.size() - 1);
        Uplift uplift = culprit.uplift();
        return Stream.of(
                        "The first bad commit is " + named(culprit) + " \""
                                + culprit.commit().subject() + "\" by "
                                + culprit.commit().author() + ".",
                        uplift == null || uplift.move() == Uplift.Move.NONE ? "" : "It " + uplift.note() + ".",
                        Explanation.builds(decisive().findings()),
                        whyNoDeeper(),
                        route(chain.subList(0, chain.size() - 1)))
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" "));
    }

    private String whyNoDeeper() {
        Leg last = snapshot.legs().get(snapshot.legs().size() - 1);
        String dependency = Pin.nameOf(last.repo());
        return switch (Objects.requireNonNull(snapshot.end())) {
            case OPEN, BOTTOM -> "";
            case DEPENDENCY_INNOCENT ->
                "Its own changes are the cause, and not " + dependency + ": " + likenesses(last) + ".";
            case INSEPARABLE ->
                "The behaviour changes at " + dependency + " "
                        + CommitGraph.shorten(
                                snapshot.lastSearch().findings().culprit().orElseThrow())
                        + ", but no outer code builds both that commit and its parent. So the cause is that commit or the outer change that goes with it,"
                        + " and only the uplift is proven.";
            case DEPENDENCY_UNPROVEN ->
                "The search of " + dependency + " blames none of its commits: "
                        + (last.purpose() == DescentSnapshot.Purpose.CONTROL
                                ? CommitGraph.shorten(snapshot.lastSearch()
                                                .findings()
                                                .culprit()
                                                .orElseThrow())
                                        + " was built with other outer code than its parent, and " + likenesses(last)
                                        + ". A build fix can move a result, so the cause may still lie in " + dependency
                                        + "."
                                : lastExplanation());
        };
    }

    private String likenesses(Leg last) {
        return snapshot.legs().stream()
                .filter(leg -> leg.depth() == last.depth() && leg.purpose() == last.purpose() && leg.alike())
                .map(DescentSummary::likeness)
                .collect(Collectors.joining("; "));
    }

    private static String likeness(Leg leg) {
        Range range = leg.findings().history().range();
        return "with " + Objects.requireNonNull(leg.outer()).describe() + ", "
                + switch (Objects.requireNonNull(leg.findings().answer()).reason()) {
                    case BAD_END_IS_GOOD -> CommitGraph.shorten(range.bad().commit()) + " is still good";
                    case GOOD_END_IS_BAD -> CommitGraph.shorten(range.good().id()) + " is bad already";
                    default ->
                        CommitGraph.shorten(range.bad().commit()) + " is no worse than "
                                + CommitGraph.shorten(range.good().id());
                };
    }

    private static String route(List<Link> uplifts) {
        return uplifts.isEmpty()
                ? ""
                : "It came in through "
                        + uplifts.stream().map(DescentSummary::named).collect(Collectors.joining(", then ")) + ".";
    }

    private static String named(Link link) {
        return Pin.nameOf(link.repo()) + " " + CommitGraph.shorten(link.commit().id());
    }

    private Answer lastAnswer() {
        return Objects.requireNonNull(snapshot.lastSearch().findings().answer());
    }

    private String lastExplanation() {
        Leg search = snapshot.lastSearch();
        return (search.depth() > 0 && snapshot.end() == DescentSnapshot.End.OPEN
                        ? "In " + Pin.nameOf(search.repo()) + ": "
                        : "")
                + Explanation.of(search.findings(), lastAnswer());
    }

    /** The search that named the culprit, or else the innermost. */
    Leg decisive() {
        return snapshot.culprit().isEmpty()
                ? snapshot.lastSearch()
                : snapshot.legs().stream()
                        .filter(leg -> leg.purpose() == DescentSnapshot.Purpose.SEARCH
                                && leg.depth() == snapshot.chain().size() - 1)
                        .findFirst()
                        .orElseThrow();
    }

    public Progress progress() {
        Leg last = snapshot.legs().get(snapshot.legs().size() - 1);
        Progress own = Narrowing.of(last.findings());
        long done = snapshot.legs().stream()
                .mapToLong(leg -> leg.findings().probes().size())
                .sum();
        String stage = last.purpose() == DescentSnapshot.Purpose.SEARCH ? own.stage() : title(last.purpose());
        return new Progress(
                done,
                done + (snapshot.end() == null ? Math.max(1, own.total() - own.done()) : 0),
                "probes",
                snapshot.nesting().pins().isEmpty() ? stage : Pin.nameOf(last.repo()) + ": " + stage,
                warnings());
    }

    static String title(DescentSnapshot.Purpose purpose) {
        return switch (purpose) {
            case SEARCH -> "search";
            case ENDS -> "old pin against new";
            case CONTROL -> "suspect against parent";
        };
    }

    List<String> warnings() {
        var warnings = new LinkedHashSet<String>();
        snapshot.legs().stream()
                .filter(leg -> leg.purpose() == DescentSnapshot.Purpose.SEARCH)
                .forEach(leg -> warnings.addAll(Warnings.of(leg.findings())));
        failures()
                .filter(call -> call.step().repair() != null
                        && call.fix().map(Breakage.Fix::patch).isEmpty())
                .map(call -> String.valueOf(call.result().reason()))
                .filter(reason -> !reason.equals(Repair.SUPERSEDED))
                .forEach(reason -> warnings.add("An error has no patch: " + reason + "."));
        for (Link link : snapshot.chain()) {
            Recipe outer = link.outer();
            if (outer != null && !outer.changes().isEmpty()) {
                warnings.add(named(link) + " and its parent were both built with " + outer.describe()
                        + ". A build fix can move a result.");
            }
        }
        if (snapshot.end() == DescentSnapshot.End.OPEN
                && snapshot.lastSearch().steps().values().stream()
                                .map(BuildStep::recipe)
                                .distinct()
                                .count()
                        > 1) {
            warnings.add("The verdicts rest on different outer code, so the uplift's own changes may be the cause.");
        }
        Nesting.Located revert = snapshot.nesting().revert();
        if (revert != null
                && snapshot.end() != null
                && snapshot.legs().stream()
                        .flatMap(leg -> leg.steps().values().stream())
                        .noneMatch(BuildStep::reverted)) {
            warnings.add("The revert of "
                    + CommitGraph.shorten(revert.checkout().commit()) + " went into no tested commit.");
        }
        return List.copyOf(warnings);
    }

    Stream<Failure> failures() {
        return snapshot.legs().stream().flatMap(leg -> leg.failures().stream());
    }

    long fixerCalls() {
        return failures().filter(failure -> failure.fix().isPresent()).count();
    }

    /** The commits that needed a patch, and got one without a call of their own. */
    long fixerCallsSaved() {
        return snapshot.legs().stream()
                .filter(leg -> leg.outer() == null)
                .flatMap(leg -> leg.findings().probes().stream().filter(probe -> {
                    BuildStep step = leg.steps().get(probe.key());
                    return step != null
                            && !step.patches().isEmpty()
                            && probe.reading().board() != null
                            && leg.failures().stream()
                                    .noneMatch(call -> call.commit().equals(probe.commit())
                                            && call.fix().isPresent());
                }))
                .map(Probe::commit)
                .distinct()
                .count();
    }

    static Duration fixerTime(Stream<Failure> failures) {
        return failures.flatMap(failure -> failure.fix().stream())
                .map(Breakage.Fix::time)
                .reduce(Duration.ZERO, Duration::plus);
    }

    static Duration buildTime(Stream<Failure> failures) {
        return failures.map(failure -> failure.result().timings().total()).reduce(Duration.ZERO, Duration::plus);
    }
}
