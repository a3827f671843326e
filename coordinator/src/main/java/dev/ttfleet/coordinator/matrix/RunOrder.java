package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.util.Iterator;

/** Which runs of a matrix go where, and in what order. */
interface RunOrder {
    /** Takes a result, and passes on to the tallies whatever now counts. */
    void observe(Observation observation);

    Iterator<Unit> wanted(Situation situation);

    boolean stillWants(String key);

    boolean done(Situation situation);
}
