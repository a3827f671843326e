package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.Notes;
import dev.ttfleet.coordinator.sweep.model.PointTotals;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a sweep of an old ref and its fix shows about the fix. */
final class FixComparison {
    private final SweepSnapshot sweep;
    private final Notes notes;

    FixComparison(SweepSnapshot sweep, Notes notes) {
        this.sweep = sweep;
        this.notes = notes;
    }

    /** Empty unless two refs were swept. */
    Optional<String> sentence() {
        List<SourceVersion> versions = sweep.plan().versions();
        if (versions.size() < 2) {
            return Optional.empty();
        }
        String old = versions.get(0).ref();
        String fixed = versions.get(1).ref();
        List<LaneSnapshot> lanes = lanesOf(fixed);
        boolean oldFails = fails(lanesOf(old)) || undelayedFailures(old) > 0;
        if (fails(lanes)) {
            return Optional.of(fixed + " is not clean; " + old + (oldFails ? " fails too." : " showed no failure."));
        }
        if (!oldFails) {
            return Optional.of("The old ref, " + old + ", did not fail, so this sweep says nothing about the fix.");
        }
        PointTotals ran = PointTotals.ofLanes(lanes);
        long untested = ran.untested();
        int baseline = undelayedFailures(fixed);
        if (baseline > 0) {
            return Optional.of(old + " still fails. No delay makes " + fixed + " worse, but it is not clean: it failed "
                    + Nouns.count(baseline, "time") + " with no delay.");
        }
        Optional<String> doubts = notes.doubts(lanes);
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

    private List<LaneSnapshot> lanesOf(@Nullable String ref) {
        return sweep.lanes().stream()
                .filter(it -> Objects.equals(it.series().ref(), ref))
                .toList();
    }

    private static boolean fails(List<LaneSnapshot> lanes) {
        return lanes.stream().anyMatch(it -> !it.findings().isEmpty());
    }
}
