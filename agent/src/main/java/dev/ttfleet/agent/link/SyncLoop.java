package dev.ttfleet.agent.link;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Carries syncs between the agent and one line, for as long as replies come. It does all its work on one thread. */
final class SyncLoop {
    /** A line that brings no reply for this long is given up. */
    static final Duration SILENCE = Duration.ofSeconds(8);

    private static final long LINE_CHECK = Duration.ofMillis(200).toNanos();

    private final SyncSource source;
    private final Transport line;
    private final LogShipper logs;
    private final Consumer<SyncReply> onReply;
    private final BlockingQueue<Step> steps = new LinkedBlockingQueue<>();
    private final AtomicBoolean newsQueued = new AtomicBoolean();
    private final SyncTiming pace = new SyncTiming(System.nanoTime());

    private Set<String> resultsSent = Set.of();
    private long heard = System.nanoTime();
    private String lastFailure = "";
    private volatile long settledAsOf = System.nanoTime();

    SyncLoop(SyncSource source, Transport line, LogShipper logs, Consumer<SyncReply> onReply) {
        this.source = source;
        this.line = line;
        this.logs = logs;
        this.onReply = onReply;
    }

    /** Any thread may call. */
    void news() {
        if (!newsQueued.getAndSet(true)) {
            steps.add(pace::news);
        }
    }

    /** Whether the coordinator has answered a request that was made after some time and had no result left to bring. */
    boolean settledSince(long nanoTime) {
        return settledAsOf - nanoTime > 0;
    }

    /** Ends only by throwing; an {@link IOException} says why the line is no good. */
    void run() throws IOException, InterruptedException {
        long checked = System.nanoTime();
        while (true) {
            long wait = Math.min(pace.due() - System.nanoTime(), LINE_CHECK);
            for (Step step = steps.poll(wait, TimeUnit.NANOSECONDS); step != null; step = steps.poll()) {
                step.take();
            }
            long now = System.nanoTime();
            if (now - heard > SILENCE.toNanos()) {
                throw new IOException("no reply on the bus for " + SILENCE.toSeconds() + " s" + lastFailure);
            }
            if (now - checked > LINE_CHECK) {
                checked = now;
                if (!line.open()) {
                    throw new IOException("the connection has closed");
                }
            }
            if (now - pace.due() >= 0) {
                send();
            }
        }
    }

    private void send() throws InterruptedException {
        // Cleared first: news from now on may be too late for this request.
        newsQueued.set(false);
        long madeAt = System.nanoTime();
        SyncRequest request = await(source.nextRequest());
        shipLogsOf(request.results());
        pace.sent(request, System.nanoTime());
        var unused = line.ask(
                        Protocol.SYNC,
                        request.withResults(
                                request.results().stream().map(logs::noted).toList()))
                .whenComplete((reply, failure) -> steps.add(
                        failure == null ? () -> replied(request, madeAt, reply) : () -> failed(request, failure)));
    }

    /** Whoever sees a result may read its log next. */
    private void shipLogsOf(List<SyncRequest.Finished> results) throws InterruptedException {
        Set<String> attempts =
                results.stream().map(SyncRequest.Finished::attempt).collect(Collectors.toSet());
        List<LogId> fresh = attempts.stream()
                .filter(it -> !resultsSent.contains(it))
                .map(LogId::ofAttempt)
                .toList();
        resultsSent = attempts;
        logs.shipNow(fresh);
    }

    private void replied(SyncRequest request, long madeAt, byte[] json) throws InterruptedException {
        SyncReply reply = Json.read(json, SyncReply.class);
        onReply.accept(reply);
        await(source.accept(reply));
        heard = System.nanoTime();
        lastFailure = "";
        pace.replied(reply, heard);
        if (reply.refusal() != null
                || (request.results().isEmpty() && request.queued().isEmpty())) {
            settledAsOf = madeAt - settledAsOf > 0 ? madeAt : settledAsOf;
        }
    }

    private void failed(SyncRequest request, Throwable failure) throws IOException {
        if (failure instanceof Transport.NotAdmittedException refusal) {
            throw refusal;
        }
        // A timeout says nothing more than the silence does, and its text differs each time.
        String why = String.valueOf(failure.getMessage());
        lastFailure =
                why.startsWith("Timed out") || failure instanceof TimeoutException ? lastFailure : " (" + why + ")";
        pace.failed(request.sequence());
    }

    private static <T> T await(CompletableFuture<T> step) throws InterruptedException {
        try {
            return step.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("the agent failed to take part in a sync", e.getCause());
        }
    }

    private interface Step {
        void take() throws IOException, InterruptedException;
    }
}
