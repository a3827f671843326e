package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.text.Nouns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a reader must know beside the findings, in plain sentences. */
public final class Notes {
    private static final double FAST_ONLY_BELOW = 0.01;

    private final SweepSnapshot sweep;
    private final PointTotals totals;

    public Notes(SweepSnapshot sweep, PointTotals totals) {
        this.sweep = sweep;
        this.totals = totals;
    }

    public List<String> all() {
        var notes = new ArrayList<>(sweep.gaps());
        notes.addAll(sweep.remarks());
        if (sweep.outputs() == UndelayedOutputs.Comparison.VARIES) {
            notes.add("The test's output varies from run to run with no delay, so drift could not be sought.");
        }
        baselines(notes);
        fastDispatchOnly().ifPresent(notes::add);
        guards(notes);
        unconfirmed(notes);
        injection(notes);
        return notes;
    }

    /** One control of this kind for each ref and architecture. */
    private Collection<ControlResult> groups(ControlResult.Kind kind) {
        var groups = new LinkedHashMap<String, ControlResult>();
        sweep.controls(kind).forEach(it -> groups.putIfAbsent(it.ref() + "/" + it.arch(), it));
        return groups.values();
    }

    private static String where(ControlResult control) {
        return control.arch() + (control.ref() == null ? "" : " at " + control.ref());
    }

    private static Rate failures(Tally tally) {
        return new Rate(tally.failures(), tally.runs());
    }

    private void baselines(List<String> notes) {
        for (ControlResult group : groups(ControlResult.Kind.BASELINE)) {
            Tally total = sweep.total(ControlResult.Kind.BASELINE, group.ref(), group.arch());
            if (total.failures() > 0) {
                notes.add((total.failures() == total.runs() ? "The baseline always fails" : "The baseline is flaky")
                        + " on " + where(group) + ": with no delay "
                        + failures(total).withInterval()
                        + " of runs failed. A point counts only where it differs from its own board's baseline.");
            }
        }
        for (ControlResult control : sweep.controls(ControlResult.Kind.BASELINE)) {
            if (control.sick()) {
                notes.add("Board " + control.board() + " looks sick: with no delay it failed "
                        + failures(control.tally()).withInterval() + ", and the other boards "
                        + failures(sweep.total(control.kind(), control.ref(), control.arch()))
                                .fraction() + ". That is no race. It was given no more points.");
            } else if (control.tally().runs() == 0 && totals.done() > 0) {
                notes.add("Board " + control.board() + " has no valid baseline: " + control.reason());
            }
        }
    }

    public Optional<String> fastDispatchOnly() {
        for (ControlResult group : groups(ControlResult.Kind.FAST_DISPATCH)) {
            Rate fast = failures(sweep.total(group.kind(), group.ref(), group.arch()));
            Rate slow = failures(sweep.total(ControlResult.Kind.BASELINE, group.ref(), group.arch()));
            if (fast.chanceAbove(slow) < FAST_ONLY_BELOW) {
                return Optional.of(
                        "On " + where(group) + " the test fails " + (slow.failures() == 0 ? "only" : "more often")
                                + " under fast dispatch: " + fast.fraction() + " runs, against " + slow.fraction()
                                + " under slow dispatch. Suspect dispatch, but slow dispatch also enlarges the compute grid, so the op may split its work differently.");
            }
        }
        return Optional.empty();
    }

    private void guards(List<String> notes) {
        List<String> failing = sweep.controls(ControlResult.Kind.GUARD).stream()
                .filter(it -> it.tally().failures() > 0)
                .filter(it -> failures(it.tally())
                                .chanceAbove(failures(sweep.total(ControlResult.Kind.BASELINE, it.ref(), it.arch())))
                        < FAST_ONLY_BELOW)
                .map(ControlResult::id)
                .distinct()
                .toList();
        if (!failing.isEmpty()) {
            notes.add("The test for the core alone, with no NOPs behind it, raises the failure rate at "
                    + Nouns.some(failing) + ". Its few instructions delay every core.");
        }
    }

    private void unconfirmed(List<String> notes) {
        List<String> open = sweep.lanes().stream()
                .flatMap(lane -> lane.checks().stream()
                        .filter(it -> !it.decided()
                                && lane.findings().stream()
                                        .noneMatch(found -> found.counts().contains(it.count()))))
                .map(it -> it.point() + " (" + failures(it.runs()).fraction() + ", baseline "
                        + failures(it.baseline()).fraction() + ")")
                .toList();
        if (!open.isEmpty()) {
            notes.add("Fresh runs neither confirmed nor cleared " + Nouns.some(open) + ". Replay them with more runs.");
        }
    }

    private void injection(List<String> notes) {
        long unverified = totals.unverified();
        if (unverified > 0) {
            notes.add(
                    "Not verified: for " + unverified + " of " + Nouns.count(totals.done(), "point")
                            + " there was no compiled kernel to compare with the baseline's, or no live hook's counter to read, so nothing proves that their delay took effect.");
        }
        List<String> inert = sweep.lanes().stream()
                .filter(it -> it.totals().inert())
                .map(it -> it.series().title())
                .toList();
        if (!inert.isEmpty()) {
            notes.add("Inert: the compiled code is the baseline's at every count of " + Nouns.some(inert)
                    + ". Those points tested no delay.");
        }
    }

    /** The failures that made no finding and were not explained either, which keep a sweep from being called clean. */
    public Optional<String> doubts(List<LaneSnapshot> lanes) {
        var doubted = new LinkedHashSet<String>();
        Set<String> flaky = sweep.controls().stream()
                .filter(it -> it.kind() != ControlResult.Kind.FAST_DISPATCH
                        && it.tally().failures() > 0)
                .map(it -> it.arch() + "/" + it.ref())
                .collect(Collectors.toSet());
        for (LaneSnapshot lane : lanes) {
            boolean excused = flaky.contains(lane.arch() + "/" + lane.series().ref());
            Stream.concat(
                            excused
                                    ? Stream.<Integer>empty()
                                    : lane.failing().stream().map(MeasuredPoint::count),
                            lane.checks().stream().filter(it -> !it.decided()).map(CheckResult::count))
                    .forEach(count -> doubted.add(sweep.id(lane.series(), count, lane.arch())));
        }
        return doubted.stream()
                .findFirst()
                .map(first -> "fresh runs left "
                        + (doubted.size() == 1 ? "a hit at " : doubted.size() + " hits, such as ") + first
                        + (doubted.size() == 1 ? "" : ",") + " unconfirmed; replay it with more runs");
    }

    /** What a sweep without findings has shown to be unlikely. */
    public String ruledOut() {
        int runs = sweep.runsAPoint();
        boolean flaky = sweep.controls(ControlResult.Kind.BASELINE).stream()
                .anyMatch(it -> !it.sick() && it.tally().failures() > 0);
        return "With 95% confidence, " + Nouns.count(runs, "clean run") + " of a point "
                + (runs == 1 ? "rules" : "rule") + " out a failure rate of "
                + Rate.percent(Rate.ruledOutBy(runs))
                + " or more at that count, and a rate of " + Rate.percent(Rate.ruledOutBy(8L * runs))
                + " or more over a window of eight counts."
                + (flaky ? " The baseline fails too, so a race must be more frequent than that to stand out." : "")
                + " Rarer failures, other fillers and other boards are not ruled out, and nor is a latency hazard within one thread.";
    }
}
