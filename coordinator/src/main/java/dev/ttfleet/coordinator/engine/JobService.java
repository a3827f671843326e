package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.store.JobSearch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What may be asked of the engine about jobs. Any thread may call, and nothing blocks. A future completes once its change
 * is on disk, or fails with {@link NotFoundException} or {@link ConflictException}.
 */
public interface JobService {
    CompletableFuture<JobStatus> submit(JobOrder order);

    /** Newest first. */
    CompletableFuture<List<JobStatus>> jobs(int limit);

    /** Newest first. */
    CompletableFuture<List<JobStatus>> search(JobSearch search, int limit);

    /** All that have not ended, however old, newest first. */
    CompletableFuture<List<JobStatus>> openJobs();

    CompletableFuture<JobStatus> job(String id);

    /** The id of the latest job that a user submitted. */
    CompletableFuture<String> lastJobOf(String user);

    CompletableFuture<JobStatus> cancel(String id);

    CompletableFuture<JobStatus> pause(String id);

    CompletableFuture<JobStatus> resume(String id);

    CompletableFuture<Snapshot> snapshot(String id);

    /** A job's attempts whose numbers are above {@code after}, in order. */
    CompletableFuture<List<AttemptView>> attempts(String id, long after, int limit);

    /** Some of a job's attempts, in no order, that {@link dev.ttfleet.common.api.UnitKeys} may take {@code key} to name. */
    CompletableFuture<List<AttemptView>> attemptsOfUnit(String id, String key, int limit);

    /** The latest first. */
    CompletableFuture<List<AttemptView>> failedBuilds(String id, int limit);

    CompletableFuture<Stored> stored(String id);

    /** A job at one moment. {@code report} is null once its final reports are files. */
    record Snapshot(JobStatus job, @Nullable Report report) {}

    /** A job as it was ordered. {@code answers} is as in {@link dev.ttfleet.coordinator.job.FollowUps.Results}, and blocks. */
    record Stored(JobOrder order, long seed, Function<String, Map<String, String>> answers) {}
}
