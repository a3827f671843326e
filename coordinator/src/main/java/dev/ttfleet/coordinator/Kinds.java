package dev.ttfleet.coordinator;

import dev.ttfleet.coordinator.bisect.BisectKind;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.matrix.MatrixKind;
import dev.ttfleet.coordinator.sweep.SweepKind;
import java.util.ArrayList;

/** The kinds of job that ttfleet runs. A new kind is one line here. */
public final class Kinds {
    private Kinds() {}

    public static JobKinds all() {
        var kinds = new ArrayList<JobKind<?>>();
        kinds.add(new SweepKind());
        kinds.add(new BisectKind());
        kinds.add(new MatrixKind());
        return new JobKinds(kinds);
    }
}
