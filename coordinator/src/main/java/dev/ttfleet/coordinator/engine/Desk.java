package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What the HTTP routes and the bus may ask of the engine. Any thread may call; nothing blocks. A future completes once
 * its change is on disk, or fails with {@link NotFoundException} or {@link ConflictException}.
 */
public interface Desk {
    CompletableFuture<SyncReply> sync(SyncRequest request);

    CompletableFuture<JobStatus> submit(JobOrder order);

    /** Newest first. */
    CompletableFuture<List<JobStatus>> jobs(int limit);

    /** All that have not ended, however old, newest first. */
    CompletableFuture<List<JobStatus>> openJobs();

    CompletableFuture<JobStatus> job(String id);

    /** The id of the latest job that a user submitted. */
    CompletableFuture<String> lastJobOf(String user);

    CompletableFuture<JobStatus> cancel(String id);

    CompletableFuture<JobStatus> pause(String id);

    CompletableFuture<JobStatus> resume(String id);

    /** The report so far, in one of {@link JobStatus#reportFiles}. */
    CompletableFuture<Rendering> report(String id, String format);

    /** What a job knows now. Empty once it has ended and its reports are stored, since it then has no planner. */
    CompletableFuture<Optional<Report>> liveReport(String id);

    /** A job's attempts whose numbers are above {@code after}, in order. */
    CompletableFuture<List<AttemptView>> attempts(String id, long after, int limit);

    /** Some of a job's attempts, in no order, that {@link dev.ttfleet.common.api.UnitKeys} may take {@code key} to name. */
    CompletableFuture<List<AttemptView>> attemptsOfUnit(String id, String key, int limit);

    /** A job as it was ordered, with a private planner that has been fed all that the job has learnt. */
    CompletableFuture<Recalled> recall(String id);

    /** The same with only the first things that it learnt, which is quick for a job of any size. */
    CompletableFuture<Recalled> recallFirst(String id, int entries);

    CompletableFuture<List<BoardView>> boards();

    /** A drained board finishes its unit and gets no more. */
    CompletableFuture<BoardView> drain(String board, boolean drained);

    /** Passes a {@link dev.ttfleet.common.link.BoardOrder} on to the board's agent. */
    CompletableFuture<BoardView> reset(String board);

    /** See {@link Reservations#reserve}. */
    CompletableFuture<BoardView> reserve(String board, String user, Duration length);

    /** See {@link Reservations#release}. */
    CompletableFuture<BoardView> release(String board, @Nullable String user);

    /** Reads a file of a tree that only the hosts have; see {@link dev.ttfleet.common.link.FileRead}. Fails with {@link dev.ttfleet.coordinator.job.SourceException}. */
    CompletableFuture<Optional<byte[]>> readOnHost(String root, String path);

    record Recalled(JobOrder order, Planner planner) {}
}
