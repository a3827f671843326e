package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.level.Probing;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import java.util.Iterator;
import java.util.List;

/** A planner that leaves the choice of units to a search, and adds what to say of it. */
abstract class ProbingPlanner<S extends Probing> implements Planner {
    final S search;

    ProbingPlanner(S search) {
        this.search = search;
    }

    @Override
    public final void observe(Observation observation) {
        search.observe(observation);
    }

    @Override
    public final Iterator<Unit> wanted(Situation situation) {
        return search.wanted(situation).iterator();
    }

    @Override
    public final boolean stillWants(String key) {
        return search.stillWants(key);
    }

    @Override
    public final List<Tree> treesToKeep() {
        return search.treesToKeep();
    }
}
