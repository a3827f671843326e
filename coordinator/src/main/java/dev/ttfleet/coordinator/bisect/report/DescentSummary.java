package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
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
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.job.Conclusion;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says where a bisect stands, how it ended, and what its repairs cost. */
public record DescentSummary(DescentSnapshot snapshot) {
    private static final Map<Answer.Reason, String> REASONS_OF_A_FIX = Map.of(
            Answer.Reason.FIRST_BAD,
            "first-fixed",
            Answer.Reason.BAD_END_IS_GOOD,
            "new-end-is-bad",
            Answer.Reason.GOOD_END_IS_BAD,
            "old-end-is-good",
            Answer.Reason.BAD_MERGE_BASE,
            "good-merge-base");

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
        if (end != DescentSnapshot.End.OPEN && end != DescentSnapshot.End.BOTTOM) {
            return end == null ? null : Json.word(end);
        }
        Answer.Reason reason = lastAnswer().reason();
        return rules().findsFix() ? REASONS_OF_A_FIX.getOrDefault(reason, Json.word(reason)) : Json.word(reason);
    }

    Rules rules() {
        return snapshot.legs().get(0).findings().rules();
    }

    private String found() {
        if (snapshot.nesting().pins().isEmpty()) {
            return lastExplanation();
        }
        List<Link> chain = snapshot.chain();
        Link culprit = chain.get(chain.size() - 1);
        Uplift uplift = culprit.uplift();
        return Stream.of(
                        Explanation.opening(rules()) + named(culprit) + " \""
                                + culprit.commit().subject() + "\" by "
                                + culprit.commit().author() + ".",
                        uplift == null || uplift.move() == Uplift.Move.NONE ? "" : "It " + uplift.notes() + ".",
                        Explanation.builds(snapshot.decisive().findings()),
                        whyNoDeeper(),
                        route(chain.subList(0, chain.size() - 1)))
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" "));
    }

    private String whyNoDeeper() {
        Leg last = snapshot.legs().get(snapshot.legs().size() - 1);
        String dependency = last.name();
        return switch (Objects.requireNonNull(snapshot.end())) {
            case OPEN, BOTTOM -> "";
            case PIN_CHANGE -> "That change is the cause.";
            case DEPENDENCY_INNOCENT ->
                "Its own changes are the cause, and not "
                        + comparisons().map(Leg::name).distinct().collect(Collectors.joining(" or ")) + ": "
                        + likenesses() + ".";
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
                                        + " was built with other outer code than its parent, and " + likenesses()
                                        + ". A build fix can move a result, so the cause may still lie in " + dependency
                                        + "."
                                : lastExplanation());
        };
    }

    /** The stages since the last search. */
    private Stream<Leg> comparisons() {
        return snapshot.legs().stream().skip(snapshot.legs().lastIndexOf(snapshot.lastSearch()) + 1L);
    }

    private String likenesses() {
        return comparisons().filter(Leg::alike).map(this::likeness).distinct().collect(Collectors.joining("; "));
    }

    private String likeness(Leg leg) {
        if (leg.purpose() == DescentSnapshot.Purpose.SWAP) {
            return "the value of " + leg.name() + " makes no difference";
        }
        Range range = leg.findings().history().range();
        String older = CommitGraph.shorten(range.good().id());
        String newer = CommitGraph.shorten(range.bad().commit());
        return "with " + Objects.requireNonNull(leg.outer()).describe() + ", "
                + switch (Objects.requireNonNull(leg.findings().answer()).reason()) {
                    case BAD_END_IS_GOOD -> newer + " is still " + Json.word(rules().oriented(Mark.GOOD));
                    case GOOD_END_IS_BAD -> older + " is " + Json.word(rules().oriented(Mark.BAD)) + " already";
                    default -> newer + " is no " + (rules().findsFix() ? "better" : "worse") + " than " + older;
                };
    }

    private static String route(List<Link> uplifts) {
        return uplifts.isEmpty()
                ? ""
                : "It came in through "
                        + uplifts.stream().map(DescentSummary::named).collect(Collectors.joining(", then ")) + ".";
    }

    static String named(Link link) {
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
                snapshot.nesting().pins().isEmpty() ? stage : last.name() + ": " + stage,
                warnings());
    }

    static String title(DescentSnapshot.Purpose purpose) {
        return switch (purpose) {
            case SEARCH -> "search";
            case ENDS, SWAP -> "old pin against new";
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

    /** The commits that needed a patch, and got one without a call of their own. */
    Stream<String> mendedWithoutFixer() {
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
                .map(Probe::commit);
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
