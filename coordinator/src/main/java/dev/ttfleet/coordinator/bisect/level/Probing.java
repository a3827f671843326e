package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.util.List;

/** The part of a {@link Planner} that deals with the fleet. Each method means what it means there. */
public interface Probing {
    void observe(Observation observation);

    List<Unit> wanted(Situation situation);

    boolean stillWants(String key);

    List<Tree> treesToKeep();
}
