package dev.ttfleet.coordinator.engine;

import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@link EngineCore} on its one thread. Takes requests in batches, and completes each after its batch's commit. */
public final class DecidingThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DecidingThread.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final int LARGEST_BATCH = 1000;

    /** Something to do with the core. */
    public interface Request<T> {
        T apply(EngineCore core, Instant now);
    }

    private record Call<T>(Request<T> request, boolean onlyReads, CompletableFuture<T> future) {
        /** Returns what completes the future. */
        Runnable run(EngineCore core, Instant now) {
            try {
                T value = request.apply(core, now);
                return () -> future.complete(value);
            } catch (StoreException e) {
                throw e;
            } catch (RuntimeException e) {
                return () -> future.completeExceptionally(e);
            }
        }
    }

    private final Store store;
    private final InstantSource clock;
    private final Function<Instant, EngineCore> loader;
    private final Consumer<EngineCore.Question> questions;
    private final BlockingQueue<Call<?>> calls = new LinkedBlockingQueue<>();
    private final Thread thread = new Thread(this::loop, "ttfleet-engine");
    private EngineCore core;
    private volatile boolean closed;

    DecidingThread(
            Store store,
            InstantSource clock,
            Function<Instant, EngineCore> loader,
            Consumer<EngineCore.Question> questions) {
        this.store = store;
        this.clock = clock;
        this.loader = loader;
        this.questions = questions;
        this.core = loader.apply(now());
    }

    void start() {
        thread.start();
    }

    public <T> CompletableFuture<T> call(Request<T> request) {
        return queue(new Call<>(request, false, new CompletableFuture<>()));
    }

    /** For a request that changes nothing. It sees what is committed, and is answered before the rest of its batch runs. */
    public <T> CompletableFuture<T> read(Request<T> request) {
        return queue(new Call<>(request, true, new CompletableFuture<>()));
    }

    private <T> CompletableFuture<T> queue(Call<T> call) {
        calls.add(call);
        if (closed) {
            refuseWaiting(stopping());
        }
        return call.future();
    }

    public boolean closed() {
        return closed;
    }

    /** Returns once a change is on disk. */
    public void change(BiConsumer<EngineCore, Instant> change) {
        call((core, now) -> {
                    change.accept(core, now);
                    return true;
                })
                .join();
    }

    private void loop() {
        try {
            while (!closed) {
                List<Call<?>> batch = new ArrayList<>();
                Call<?> first =
                        calls.poll(Math.min(core.untilRound(now()).toMillis(), TICK.toMillis()), TimeUnit.MILLISECONDS);
                if (first != null) {
                    batch.add(first);
                    calls.drainTo(batch, LARGEST_BATCH);
                }
                try {
                    run(batch);
                } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                    // Were this thread to die, every request would wait for ever.
                    RuntimeException cause = e instanceof RuntimeException plain ? plain : new IllegalStateException(e);
                    batch.forEach(call -> call.future().completeExceptionally(cause));
                    reload(cause);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(List<Call<?>> batch) {
        Instant now = now();
        List<Runnable> completions = new ArrayList<>();
        batch.stream()
                .filter(Call::onlyReads)
                .forEach(call -> call.run(core, now).run());
        batch.stream().filter(call -> !call.onlyReads()).forEach(call -> completions.add(call.run(core, now)));
        core.settle(now).forEach(questions);
        completions.forEach(Runnable::run);
    }

    /** Nothing of the failed batch was acknowledged, so agents send it again. */
    private void reload(RuntimeException first) throws InterruptedException {
        core.reads().abandon(first);
        RuntimeException cause = first;
        while (!closed) {
            LOG.error("Nothing can be decided until this is mended; trying again in {} s", RETRY.toSeconds(), cause);
            store.rollback();
            Thread.sleep(RETRY.toMillis());
            try {
                core = loader.apply(now());
                return;
            } catch (RuntimeException e) {
                cause = e;
                refuseWaiting(e);
            }
        }
    }

    private void refuseWaiting(RuntimeException cause) {
        for (Call<?> call = calls.poll(); call != null; call = calls.poll()) {
            call.future().completeExceptionally(cause);
        }
    }

    private static RuntimeException stopping() {
        return new IllegalStateException("the coordinator is stopping");
    }

    private Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }

    @Override
    public void close() {
        closed = true;
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        refuseWaiting(stopping());
        core.reads().abandon(stopping());
    }
}
