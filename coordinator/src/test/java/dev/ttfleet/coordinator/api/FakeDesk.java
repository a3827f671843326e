package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.HostView;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.engine.BoardService;
import dev.ttfleet.coordinator.engine.JobService;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.store.JobSearch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Keeps jobs in a list and runs none. */
final class FakeDesk implements JobService, BoardService {
    final List<JobOrder> orders = Collections.synchronizedList(new ArrayList<>());
    final List<AttemptView> attempts = Collections.synchronizedList(new ArrayList<>());
    final List<String> calls = Collections.synchronizedList(new ArrayList<>());

    private static <T> CompletableFuture<T> later(Supplier<T> answer) {
        return CompletableFuture.supplyAsync(answer, Runnable::run);
    }

    private JobOrder order(String id) {
        if (!id.matches("\\d+") || Integer.parseInt(id) > orders.size()) {
            throw new NotFoundException("there is no job " + id);
        }
        return orders.get(Integer.parseInt(id) - 1);
    }

    @Override
    public CompletableFuture<JobStatus> submit(JobOrder order) {
        orders.add(order);
        return job(String.valueOf(orders.size()));
    }

    @Override
    public CompletableFuture<List<JobStatus>> jobs(int limit) {
        return later(() -> IntStream.range(0, orders.size())
                .limit(limit)
                .mapToObj(i -> job(String.valueOf(orders.size() - i)).join())
                .toList());
    }

    @Override
    public CompletableFuture<List<JobStatus>> openJobs() {
        calls.add("open jobs");
        return jobs(Integer.MAX_VALUE);
    }

    @Override
    public CompletableFuture<JobStatus> job(String id) {
        return later(() -> order(id))
                .thenApply(order -> new JobStatus(
                        id,
                        order.kind(),
                        order.name(),
                        order.user(),
                        JobState.QUEUED,
                        "",
                        null,
                        null,
                        Instant.EPOCH,
                        null,
                        new Progress(0, 0, "runs", "", List.of()),
                        null,
                        0,
                        0,
                        Map.of("json", "echo.json"),
                        order.parent(),
                        null,
                        order.priority()));
    }

    @Override
    public CompletableFuture<String> lastJobOf(String user) {
        return jobs(99).thenApply(jobs -> jobs.stream()
                .filter(job -> job.user().equals(user))
                .findFirst()
                .orElseThrow(() -> new NotFoundException("no job yet"))
                .id());
    }

    @Override
    public CompletableFuture<JobStatus> cancel(String id) {
        calls.add("cancel " + id);
        return job(id);
    }

    @Override
    public CompletableFuture<JobStatus> pause(String id) {
        return CompletableFuture.failedFuture(new ConflictException("it has ended"));
    }

    @Override
    public CompletableFuture<JobStatus> resume(String id) {
        return job(id);
    }

    @Override
    public CompletableFuture<Snapshot> snapshot(String id) {
        return job(id).thenApply(job -> new Snapshot(
                job,
                (format, status, out) ->
                        out.write("{\"points\":[{\"n\":[0]},{\"n\":[1]},{\"n\":[2]}],\"outcome\":null}")));
    }

    @Override
    public CompletableFuture<List<AttemptView>> attempts(String id, long after, int limit) {
        return later(() ->
                attempts.stream().filter(it -> it.number() > after).limit(limit).toList());
    }

    @Override
    public CompletableFuture<List<AttemptView>> attemptsOfUnit(String id, String key, int limit) {
        return later(() -> attempts.stream()
                .filter(it -> it.unit() != null && it.unit().startsWith(key))
                .limit(limit)
                .toList());
    }

    @Override
    public CompletableFuture<Stored> stored(String id) {
        return later(() -> new Stored(order(id), 0, start -> Map.of()));
    }

    @Override
    public CompletableFuture<List<BoardView>> boards() {
        return later(List::of);
    }

    @Override
    public CompletableFuture<BoardView> drain(String board, boolean drained) {
        calls.add((drained ? "drain " : "undrain ") + board);
        return view(board);
    }

    @Override
    public CompletableFuture<BoardView> reserve(String board, String user, Duration length) {
        calls.add("reserve " + board + " for " + user + " " + length);
        return view(board);
    }

    @Override
    public CompletableFuture<BoardView> release(String board, String user) {
        calls.add("release " + board + " of " + user);
        return view(board);
    }

    private CompletableFuture<BoardView> view(String board) {
        return later(() -> Json.read(Json.text(Map.of("id", board, "state", "drained")), BoardView.class));
    }

    @Override
    public CompletableFuture<BoardView> reset(String board) {
        return CompletableFuture.failedFuture(new NotFoundException("there is no board " + board));
    }

    CompletableFuture<Optional<byte[]>> readOnHost(String root, String path) {
        return later(Optional::empty);
    }

    @Override
    public CompletableFuture<List<HostView>> hosts() {
        return later(List::of);
    }

    @Override
    public CompletableFuture<List<JobStatus>> search(JobSearch search, int limit) {
        return jobs(limit);
    }

    @Override
    public CompletableFuture<List<AttemptView>> failedBuilds(String id, int limit) {
        return later(List::of);
    }
}
