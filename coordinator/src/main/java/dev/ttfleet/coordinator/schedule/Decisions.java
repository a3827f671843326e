package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the scheduler decides, for the engine to record. */
public interface Decisions {
    /** Stores a new attempt and gives it to a host. */
    Attempt assign(Demand demand, Host host, Tree tree, String treeKey, @Nullable Unit unit, List<String> boards);

    /** Settles a unit that never gets to run. */
    void settle(Demand demand, Observation observation);

    /** The id of the newest cached patch for an error; 0 if there is none. */
    long newestPatch(String signature);

    void conclude(Demand demand, Conclusion conclusion);

    /** A planner threw. Only its own job is to suffer. */
    void broke(Demand demand, RuntimeException cause);
}
