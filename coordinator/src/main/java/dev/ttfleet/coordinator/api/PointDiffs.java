package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.engine.Desk;
import dev.ttfleet.coordinator.job.Report;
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
    /** Whoever opens one point opens more, but a large sweep's results are too large to keep for good. */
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
        routes.get("/jobs/:job/diff", Role.VIEWER, Workers.ownThread(request -> {
            String point = request.required("point");
            return Reply.json(
                    200, Map.of("diff", of(JobRoutes.named(desk, request)).apply(point)));
        }));
    }

    /** Gives each point's diff by its id. */
    Function<String, String> of(JobStatus job) {
        return desk.liveReport(job.id())
                .join()
                .<Function<String, String>>map(report -> point -> intake.diff(job.kind(), report, point))
                .orElseGet(() -> memoryOf(job)::diff);
    }

    private synchronized Memory memoryOf(JobStatus job) {
        Memory memory = latest != null && latest.job.id().equals(job.id()) ? latest : new Memory(job);
        latest = memory;
        long use = ++uses;
        CompletableFuture.delayedExecutor(KEPT_FOR.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                .execute(() -> forgetAfter(use));
        return memory;
    }

    private synchronized void forgetAfter(long use) {
        if (use == uses) {
            latest = null;
        }
    }

    /** What an ended job knew. It reads all of the job's results only where it must, and then only once. */
    private final class Memory {
        private final JobStatus job;
        private @Nullable Report report;
        private boolean whole;

        Memory(JobStatus job) {
            this.job = job;
        }

        synchronized String diff(String point) {
            if (report == null) {
                report = desk.recallFirst(job.id(), EARLY).join().planner().report();
            }
            try {
                return intake.diff(job.kind(), report, point);
            } catch (BadInputException notKnownYet) {
                if (whole) {
                    throw notKnownYet;
                }
                report = desk.recall(job.id()).join().planner().report();
                whole = true;
                return intake.diff(job.kind(), report, point);
            }
        }
    }
}
