package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.Hardware;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.link.SyncSource;
import dev.ttfleet.agent.run.Runner;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.common.thread.SteadyClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link HostState} on one thread, and surveys its boards on another. Any thread may call. */
public final class HostLoop implements SyncSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HostLoop.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration SURVEY = Duration.ofMillis(500);
    /** The first request should show the boards, but a read that blocks must not keep the host out of the fleet. */
    private static final Duration FIRST_SURVEY = Duration.ofSeconds(5);

    private final BlockingQueue<BiConsumer<HostState, Instant>> events = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> surveyed = new CompletableFuture<>();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private final CompletableFuture<String> leaving = new CompletableFuture<>();
    private final Map<String, BoardStatus> logged = new HashMap<>();
    private final Hardware hardware;
    private final EffectThreads workers;
    private final HostState host;
    private List<BoardStatus> loggedBoards = List.of();
    private volatile boolean closed;
    private volatile Runnable listener = () -> {};

    private HostLoop(DataFolder data, AgentOptions options, Hardware hardware, Runner runner, Preemption preemption)
            throws IOException {
        var journal = new JournalFile(data.journal());
        List<Entry> remembered = journal.read();
        remembered.stream()
                .flatMap(entry -> Stream.ofNullable(entry.board()))
                .forEach(board -> hardware.expect(board.card()));
        this.hardware = hardware;
        this.workers = new EffectThreads(runner, hardware, preemption, journal, events::add, () -> listener.run());
        this.host = new HostState(
                data.identity(), options.config(), options.allocation(), remembered, workers, workers, now());
    }

    /** Starts to use the boards, so an earlier agent's strays must be dead by now. */
    public static HostLoop start(
            DataFolder data, AgentOptions options, Hardware hardware, Runner runner, Preemption preemption)
            throws IOException {
        var loop = new HostLoop(data, options, hardware, runner, preemption);
        Daemons.named("host").newThread(loop::decide).start();
        Daemons.named("survey").newThread(loop::survey).start();
        CompletableFuture.delayedExecutor(FIRST_SURVEY.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> loop.surveyed.complete(null));
        return loop;
    }

    /** Deadlines must not move when the host's clock is set. */
    private static Instant now() {
        return SteadyClock.SYSTEM.instant();
    }

    private void decide() {
        try {
            while (!closed) {
                BiConsumer<HostState, Instant> event = events.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
                try {
                    Objects.<BiConsumer<HostState, Instant>>requireNonNullElse(event, HostState::tick)
                            .accept(host, now());
                    logChanges();
                    host.leaving().ifPresent(leaving::complete);
                    if (host.drained()) {
                        drained.complete(null);
                    }
                } catch (RuntimeException e) {
                    LOG.error("The agent failed to handle an event", e);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            workers.close();
            drained.complete(null);
        }
    }

    private void logChanges() {
        if (!loggedBoards.equals(host.boards())) {
            loggedBoards = host.boards();
            for (BoardStatus status : loggedBoards) {
                if (!status.equals(logged.put(status.board().id(), status))) {
                    LOG.info(
                            "Board {} ({}) is {}{}",
                            status.board().id(),
                            status.board().type(),
                            Json.word(status.health()),
                            status.reason() == null ? "" : ": " + status.reason());
                }
            }
        }
    }

    private void survey() {
        while (!closed) {
            try {
                Survey survey = hardware.survey(now());
                events.add((it, now) -> it.sighted(survey, now));
                if (surveyed.complete(null) && survey.sightings().isEmpty()) {
                    LOG.warn("Found no boards yet. Is the tenstorrent driver loaded?");
                }
            } catch (RuntimeException e) {
                LOG.error("Cannot look at the boards", e);
            }
            LockSupport.parkNanos(SURVEY.toNanos());
        }
    }

    @Override
    public CompletableFuture<SyncRequest> nextRequest() {
        return surveyed.thenCompose(ready -> ask(now -> host.request()));
    }

    @Override
    public CompletableFuture<Void> accept(SyncReply reply) {
        return ask(now -> {
                    host.accept(reply, now);
                    return reply;
                })
                .thenAccept(taken -> {});
    }

    public CompletableFuture<List<BoardStatus>> boards() {
        return ask(now -> host.boards());
    }

    public CompletableFuture<HostMetrics> figures() {
        return ask(host::figures);
    }

    private <T> CompletableFuture<T> ask(Function<Instant, T> question) {
        var answer = new CompletableFuture<T>();
        events.add((it, now) -> {
            try {
                answer.complete(question.apply(now));
            } catch (RuntimeException e) {
                answer.completeExceptionally(e);
                throw e;
            }
        });
        return answer;
    }

    @Override
    public void onNews(Runnable listener) {
        this.listener = listener;
    }

    /** See {@link HostState#drain}. The loop goes on answering the link until it is closed. */
    public CompletableFuture<Void> drain(Duration limit) {
        events.add((it, now) -> it.drain(limit, now));
        return drained.copy();
    }

    /** Completes, with the reason, once a guest has begun to drain by itself. */
    public CompletableFuture<String> leaving() {
        return leaving.copy();
    }

    public void limitStay(Duration lasts) {
        events.add((it, now) -> it.limitStay(lasts, now));
    }

    @Override
    public void close() {
        closed = true;
    }
}
