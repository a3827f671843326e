package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.plan.Version;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sweep's outcome, and the few sentences that say it. */
public final class Summary {
    private static final int FINDINGS_NAMED = 3;

    private final SweepView sweep;
    private final Census census;

    public Summary(SweepView sweep) {
        this.sweep = sweep;
        this.census = sweep.census();
    }

    public Conclusion conclusion() {
        List<FindingView> findings = sweep.findings();
        if (!findings.isEmpty()) {
            return new Conclusion("reproduced", Conclusion.Standing.FINDING, join(reproduced(findings), fix()));
        }
        if (census.done() == 0 || census.inert() || broken()) {
            return new Conclusion("invalid", Conclusion.Standing.INVALID, invalid());
        }
        Optional<String> fastOnly = new Notes(sweep, census).fastDispatchOnly();
        return new Conclusion(
                "nothing-reproduced",
                fastOnly.isPresent() ? Conclusion.Standing.FINDING : Conclusion.Standing.CLEAN,
                join(join(nothing(), fix()), fastOnly));
    }

    private static String join(String first, Optional<String> second) {
        return first + second.map(it -> " " + it).orElse("");
    }

    private String reproduced(List<FindingView> findings) {
        String named = findings.stream()
                .limit(FINDINGS_NAMED)
                .map(it -> it.series().title() + " (" + Json.word(it.kind()) + ")")
                .collect(Collectors.joining(", "));
        boolean cures = findings.stream().allMatch(it -> it.kind() == Symptom.MASKING);
        return (cures ? "A delay cures the failure: " : "Reproduced: ")
                + named
                + (findings.size() > FINDINGS_NAMED ? " and " + (findings.size() - FINDINGS_NAMED) + " more." : ".")
                + (sweep.stopped() ? " The sweep stopped at its first finding." : "");
    }

    /** A missing module or fixture fails every run alike, which must not pass for a clean sweep. */
    private boolean broken() {
        return census.onlyErrors()
                && sweep.controls().stream()
                        .allMatch(it -> it.tally().errors() == it.tally().runs());
    }

    private String invalid() {
        if (broken()) {
            return "Nothing valid ran: every run ended in an error, with no delay too. The logs say why; if it is the test's own check, name its text in test.patterns.";
        }
        if (census.inert()) {
            return "The sweep was inert: no count changed the compiled kernels. Check that the hooks use the defines, and that the test runs these files.";
        }
        if (census.dead() == census.all()) {
            return "Nothing valid ran: every site is dead. The test does not run these kernels, or not these paths of them.";
        }
        return "Nothing valid ran: " + census.firstTrouble().orElse("no point could be measured");
    }

    private String nothing() {
        boolean failing = sweep.controls().stream()
                .anyMatch(it ->
                        it.kind() == ControlView.Kind.BASELINE && it.tally().failures() > 0);
        long untested = census.untested();
        return "Nothing reproduced: no delay changed the failure rate in " + Nouns.count(census.done(), "point")
                + " of " + Nouns.count(sweep.plan().trial().runs(), "run") + "."
                + (untested > 0
                        ? " " + untested + " more " + (untested == 1 ? "was" : "were") + " skipped or invalid."
                        : "")
                + (failing ? " The test also fails with no delay; the report gives the rates." : "")
                + doubts(sweep.lanes()).map(it -> " But " + it + ".").orElse("");
    }

    /** The failures that made no finding and were not explained either, which keep a sweep from being called clean. */
    private Optional<String> doubts(List<LaneView> lanes) {
        var doubted = new LinkedHashSet<String>();
        Set<String> flaky = sweep.controls().stream()
                .filter(it -> it.kind() != ControlView.Kind.FAST_DISPATCH
                        && it.tally().failures() > 0)
                .map(it -> it.arch() + "/" + it.ref())
                .collect(Collectors.toSet());
        for (LaneView lane : lanes) {
            boolean excused = flaky.contains(lane.arch() + "/" + lane.series().ref());
            Stream.concat(
                            excused
                                    ? Stream.<Integer>empty()
                                    : lane.failing().stream().map(PointView::count),
                            lane.checks().stream().filter(it -> !it.decided()).map(CheckView::count))
                    .forEach(count -> doubted.add(sweep.id(lane.series(), count, lane.arch())));
        }
        return doubted.stream()
                .findFirst()
                .map(first -> "fresh runs left "
                        + (doubted.size() == 1 ? "a hit at " : doubted.size() + " hits, such as ") + first
                        + (doubted.size() == 1 ? "" : ",") + " unconfirmed; replay it with more runs");
    }

    /** Where two refs were swept, what the comparison shows. */
    Optional<String> fix() {
        List<Version> versions = sweep.plan().versions();
        if (versions.size() < 2) {
            return Optional.empty();
        }
        String old = versions.get(0).ref();
        String fixed = versions.get(1).ref();
        List<LaneView> lanes = lanesOf(fixed);
        boolean oldFails = fails(lanesOf(old)) || undelayedFailures(old) > 0;
        if (fails(lanes)) {
            return Optional.of(fixed + " is not clean; " + old + (oldFails ? " fails too." : " showed no failure."));
        }
        if (!oldFails) {
            return Optional.of("The old ref, " + old + ", did not fail, so this sweep says nothing about the fix.");
        }
        Census ran = Census.ofLanes(lanes);
        long untested = ran.untested();
        int baseline = undelayedFailures(fixed);
        if (baseline > 0) {
            return Optional.of(old + " still fails. No delay makes " + fixed + " worse, but it is not clean: it failed "
                    + Nouns.count(baseline, "time") + " with no delay.");
        }
        Optional<String> doubts = doubts(lanes);
        if (doubts.isPresent()) {
            return Optional.of(old + " still fails. " + fixed + " is not proven clean: " + doubts.get() + ".");
        }
        if (untested > 0 || ran.done() == 0 || ran.inert()) {
            return Optional.of(
                    old + " still fails. " + fixed + " showed no failure, but not all of its range was tested: "
                            + (ran.inert() ? "its hooks are inert" : ran.text()) + ".");
        }
        return Optional.of(old + " still fails, and " + fixed + " is clean over the whole range.");
    }

    private int undelayedFailures(@Nullable String ref) {
        return sweep.controls().stream()
                .filter(it -> Objects.equals(it.ref(), ref) && !it.sick())
                .mapToInt(it -> it.tally().failures())
                .sum();
    }

    private List<LaneView> lanesOf(@Nullable String ref) {
        return sweep.lanes().stream()
                .filter(it -> Objects.equals(it.series().ref(), ref))
                .toList();
    }

    private static boolean fails(List<LaneView> lanes) {
        return lanes.stream().anyMatch(it -> !it.findings().isEmpty());
    }
}
