package dev.ttfleet.agent.link;

import dev.ttfleet.agent.log.Spool;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncRequest;
import io.vertx.core.eventbus.ReplyException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Moves logs from the spool to the coordinator, one batch at a time, over whichever line there is. */
final class LogShipper {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final int ROUNDS_PER_TIDY = 2;
    /** The longest that a batch is waited for, and that a result waits for its log. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Spool spool;
    /** Fair, so that a result's log gets in between the batches of a flood. */
    private final Lock shipping = new ReentrantLock(true);

    private final RepeatedWarning notice = new RepeatedWarning();
    private volatile @Nullable Transport line;

    /** Why the coordinator did not store the last batch. */
    private volatile @Nullable String refusal;

    LogShipper(Spool spool) {
        this.spool = spool;
    }

    void use(@Nullable Transport next) {
        line = next;
    }

    /** Ships what is written, twice a second and more often in a flood, until it is interrupted. */
    void run() throws InterruptedException {
        for (long round = 0; ; round++) {
            Thread.sleep(INTERVAL.toMillis());
            long until = System.nanoTime() + INTERVAL.toNanos();
            boolean more = true;
            while (more && System.nanoTime() - until < 0) {
                more = ship(List.of(), System.nanoTime() + PATIENCE.toNanos()) && spool.backedUp();
            }
            if (round % ROUNDS_PER_TIDY == 0) {
                tidy();
            }
        }
    }

    /** Ships some logs as far as they are written, and gives up if that fails or takes long. */
    void shipNow(List<LogId> logs) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        boolean going = true;
        while (going && System.nanoTime() - deadline < 0 && logs.stream().anyMatch(spool::unshipped)) {
            going = ship(logs, deadline);
        }
    }

    /** A result, with a note if the coordinator has refused its log. */
    SyncRequest.Finished noted(SyncRequest.Finished finished) {
        String why = refusal;
        return why == null || !spool.unshipped(LogId.ofAttempt(finished.attempt()))
                ? finished
                : new SyncRequest.Finished(
                        finished.attempt(),
                        finished.result()
                                .lacking("its host keeps the log, and sends it once the coordinator can store it: "
                                        + why));
    }

    /** Under the lock, so that no part is retired and opened anew between a batch and its receipt. */
    private void tidy() throws InterruptedException {
        shipping.lockInterruptibly();
        try {
            spool.tidy();
        } finally {
            shipping.unlock();
        }
    }

    private boolean ship(List<LogId> logs, long deadline) throws InterruptedException {
        Transport current = line;
        if (current == null || !shipping.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            return false;
        }
        try {
            LogBatch batch = spool.batch(logs);
            if (batch.pieces().isEmpty()) {
                return false;
            }
            byte[] receipt = current.ask(Protocol.LOGS, batch).get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            spool.stored(batch, Json.read(receipt, LogBatch.Receipt.class));
            notice.clear();
            refusal = null;
            return true;
        } catch (ExecutionException | RuntimeException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            // The sync loop reports a line that is lost or refused.
            if (current.open() && !(cause instanceof Transport.NotAdmittedException)) {
                refusal = cause instanceof ReplyException reply && reply.failureCode() == Protocol.NO_ROOM
                        ? cause.getMessage()
                        : null;
                notice.say("Logs stay on this host until the coordinator can store them: " + cause.getMessage());
            }
            return false;
        } catch (TimeoutException e) {
            return false;
        } finally {
            shipping.unlock();
        }
    }
}
