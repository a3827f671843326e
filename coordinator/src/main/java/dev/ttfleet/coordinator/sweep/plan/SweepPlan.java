package dev.ttfleet.coordinator.sweep.plan;

import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Trial;
import java.util.List;

/**
 * A sweep, frozen. It is stored with the job.
 *
 * @param versions one, or the old and then the new of two refs
 * @param counts above 0 and ascending
 * @param fastDispatchControl whether the undelayed test also runs under fast dispatch
 */
public record SweepPlan(
        String name,
        List<Version> versions,
        Trial trial,
        Needs needs,
        List<Integer> counts,
        int maxHangs,
        Escalations escalations,
        boolean stopAtFirstFinding,
        boolean fastDispatchControl) {

    /** The points on one architecture, before any escalation. */
    public long points() {
        return versions.stream()
                .mapToLong(it -> (long) it.hooks().delays().size() * counts.size())
                .sum();
    }
}
