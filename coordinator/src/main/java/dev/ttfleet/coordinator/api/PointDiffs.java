package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.api.Routes.Lane;
import dev.ttfleet.coordinator.engine.Desk;
import dev.ttfleet.coordinator.job.spec.Intake;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a point of a sweep changes in the kernels. */
final class PointDiffs {
    /** A sweep knows all its sites after this many results, but for those of its escalations. */
    private static final int EARLY = 200;
    /** Whoever opens one point opens more, but a large sweep's planner is too large to keep for good. */
    private static final Duration KEPT_FOR = Duration.ofMinutes(2);

    private final Desk desk;
    private final Intake intake;
    private @Nullable Memory latest;
    private long uses;

    PointDiffs(Desk desk, Intake intake) {
        this.desk = desk;
        this.intake = intake;
    }

    void addTo(Routes routes) {
        routes.get("/jobs/:job/diff", Role.VIEWER, Lane.SOURCES, (request, caller) -> {
            String point = request.required("point");
            return Reply.json(
                    200,
                    Map.of("diff", of(JobRoutes.named(desk, request, caller)).apply(point)));
        });
    }

    /** Gives each point's diff by its id. It reads all of a job's results only where it must, and then only once. */
    synchronized Function<String, String> of(JobStatus job) {
        Memory memory = latest != null && latest.job.equals(job.id()) ? latest : new Memory(job.id());
        latest = memory;
        long use = ++uses;
        CompletableFuture.delayedExecutor(KEPT_FOR.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                .execute(() -> forgetAfter(use));
        return point -> memory.diff(point, job.revision());
    }

    private synchronized void forgetAfter(long use) {
        if (use == uses) {
            latest = null;
        }
    }

    /** One job's private planner, which only one thread may use at a time. */
    private final class Memory {
        private final String job;
        private Desk.@Nullable Recalled recalled;
        /** The job's revision when all its results were last read. */
        private long wholeAt = -1;

        Memory(String job) {
            this.job = job;
        }

        synchronized String diff(String point, long revision) {
            if (recalled == null) {
                recalled = desk.recallFirst(job, EARLY).join();
            }
            try {
                return export(recalled, point);
            } catch (BadInputException notKnownYet) {
                if (wholeAt == revision) {
                    throw notKnownYet;
                }
                recalled = desk.recall(job).join();
                wholeAt = revision;
                return export(recalled, point);
            }
        }

        private String export(Desk.Recalled known, String point) {
            return intake.export(known.order(), known.planner(), Json.bytes(Map.of("point", point)))
                    .getOrDefault("delay.patch", "");
        }
    }
}
