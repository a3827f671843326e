package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Trial;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sweep, frozen. It is stored with the job.
 *
 * @param versions one, or the old and then the new of two refs
 * @param counts above 0 and ascending
 * @param fastDispatchControl whether the undelayed test also runs under fast dispatch
 * @param focus null for a sweep itself; a replay or a minimization has one, and only the version that it is about
 * @param suite null unless each test is swept by itself
 */
public record SweepPlan(
        String name,
        List<SourceVersion> versions,
        Trial trial,
        Needs needs,
        List<Integer> counts,
        int maxHangs,
        Escalations escalations,
        boolean stopAtFirstFinding,

        boolean fastDispatchControl,
        Reductions reductions,
        @Nullable Focus focus,
        Delays delays,
        @Nullable Duration budget,
        @Nullable Suite suite) {
    public static final int MOST_POINTS = 2_000_000;

    public SweepPlan { // The first release stored no such key.
        delays = Objects.requireNonNullElse(delays, Delays.COMPILED);
    }

    /** The second delay with which a finding's cures are sought. It must outweigh any first one. */
    public int cureCount() {
        return Math.max(100, counts.get(counts.size() - 1)) * 5 / 4;
    }

    /** The points on one architecture, before any escalation. */
    public long points() {
        return versions.stream()
                .mapToLong(it -> (long) it.hooks().delays().size() * counts.size())
                .sum();
    }

    public boolean awaitsFirstRun() {
        return versions.stream().anyMatch(it -> it.hooks().awaitsFirstRun());
    }

    /** The version that a series belongs to. */
    public SourceVersion versionOf(Series series) {
        return versions.stream()
                .filter(it -> Objects.equals(it.ref(), series.ref()))
                .findFirst()
                .orElseThrow();
    }

    public boolean allows(Escalation step) {
        return versions.stream().allMatch(it -> step.obstacleIn(it).isEmpty());
    }

    public SweepPlan withVersions(List<SourceVersion> found) {
        return new SweepPlan(
                name,
                found,
                trial,
                needs,
                counts,
                maxHangs,
                escalations,
                stopAtFirstFinding,
                fastDispatchControl,
                reductions,
                focus,
                delays,
                budget,
                suite);
    }

    public SweepPlan escalated(Escalations wider, boolean stop) {
        return new SweepPlan(
                name,
                versions,
                trial,
                needs,
                counts,
                maxHangs,
                wider,
                stop,
                fastDispatchControl,
                reductions,
                focus,
                delays,
                null,
                null);
    }

    public SweepPlan focused(Focus point, Reductions allowed) {
        List<SourceVersion> own = List.of(versionOf(point.series()));
        return new SweepPlan(
                name,
                own,
                trial,
                needs,
                counts,
                maxHangs,
                Escalations.NONE,
                false,
                false,
                allowed,
                point,
                delays,
                null,
                null);
    }

    /** A sweep of one test of a suite. */
    public SweepPlan ofTest(Trial own, Instrumentation hooks, List<Integer> tried, Delays way) {
        var version = new SourceVersion(null, versions.get(0).tree(), hooks);
        return new SweepPlan(
                name,
                List.of(version),
                own,
                needs,
                tried,
                1,
                Escalations.NONE,
                false,
                false,
                reductions,
                null,
                way,
                null,
                null);
    }
}
