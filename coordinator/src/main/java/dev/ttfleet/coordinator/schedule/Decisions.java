package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import java.util.List;

/** What the scheduler decides, for the engine to record. */
public interface Decisions {
    /** Has a host build a tree. */
    void build(Demand demand, Host host, Tree tree, String treeKey);

    /** Has a host run a unit. */
    void run(Demand demand, Host host, Unit unit, String treeKey, List<String> boards);

    /** Settles a unit that never gets to run. */
    void settle(Demand demand, Observation observation);

    /** The id of the newest cached patch for an error; 0 if there is none. */
    long newestPatch(String signature);

    void conclude(Demand demand, Conclusion conclusion);

    /** A planner threw. Only its own job is to suffer. */
    void broke(Demand demand, RuntimeException cause);
}
