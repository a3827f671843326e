package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import java.util.List;

/** All the descents of one job. The methods are a {@link Planner}'s, with its rules. */
public interface Descents {
    void observe(DescentKey key, Observation observation);

    List<Unit> wanted(Situation situation);

    boolean stillWants(DescentKey key);

    List<Tree> treesToKeep();

    List<Lookup> lookups();

    void learn(DescentKey key, String answer);

    boolean ended();

    BisectSnapshot snapshot();
}
