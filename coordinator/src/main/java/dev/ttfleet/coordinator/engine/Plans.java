package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.store.JobTable;
import java.util.Map;

/** Turns a stored order back into what its kind made of it. */
final class Plans {
    private final JobKinds kinds;

    Plans(JobKinds kinds) {
        this.kinds = kinds;
    }

    /** A planner that knows nothing yet, and the names of its job's report files. */
    record Fresh(Planner planner, Map<String, String> reportFiles) {}

    Fresh start(JobTable.Ordered ordered) {
        String kind = ordered.order().kind();
        return start(
                kinds.find(kind).orElseThrow(() -> new IllegalStateException("this release has no job kind " + kind)),
                ordered);
    }

    private static <P> Fresh start(JobKind<P> kind, JobTable.Ordered ordered) {
        P plan = Json.read(ordered.order().plan(), kind.planType());
        return new Fresh(kind.planner(plan, ordered.seed()), Report.withHtml(kind.reportFiles(plan)));
    }
}
