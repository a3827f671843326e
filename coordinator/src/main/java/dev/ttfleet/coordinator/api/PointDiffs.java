package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.api.Routes.Lane;
import dev.ttfleet.coordinator.engine.Desk;
import dev.ttfleet.coordinator.job.spec.Intake;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a point of a sweep changes in the kernels. */
final class PointDiffs {
    /** A sweep knows all its sites after this many results, but for those of its escalations. */
    private static final int EARLY = 200;

    private final Desk desk;
    private final Intake intake;

    PointDiffs(Desk desk, Intake intake) {
        this.desk = desk;
        this.intake = intake;
    }

    void addTo(Routes routes) {
        routes.get("/jobs/:job/diff", Role.VIEWER, Lane.SOURCES, (request, caller) -> {
            String point = request.required("point");
            return Reply.json(
                    200,
                    Map.of(
                            "diff",
                            of(JobRoutes.named(desk, request, caller).id()).apply(point)));
        });
    }

    /** Gives each point's diff by its id. It reads all of a job's results only where it must, and then only once. */
    Function<String, String> of(String job) {
        var early = new AtomicReference<Desk.Recalled>();
        var whole = new AtomicReference<Desk.Recalled>();
        return point -> {
            try {
                return diff(once(early, () -> desk.recallFirst(job, EARLY).join()), point);
            } catch (BadInputException notKnownEarly) {
                return diff(once(whole, () -> desk.recall(job).join()), point);
            }
        };
    }

    private static Desk.Recalled once(AtomicReference<Desk.Recalled> kept, Supplier<Desk.Recalled> recall) {
        return kept.updateAndGet(it -> it == null ? recall.get() : it);
    }

    private String diff(Desk.Recalled job, String point) {
        return intake.export(job.order(), job.planner(), Json.bytes(Map.of("point", point)))
                .getOrDefault("delay.patch", "");
    }
}
