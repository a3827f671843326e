package dev.ttfleet.agent.board.reset;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * How long the driver's files get to catch up with events.
 *
 * @param release for the list of holders to lose a process that was killed
 * @param pulse for a chip to come back from a reset and show a heartbeat
 */
public record DriverTimeouts(Duration release, Duration pulse) {
    public static final DriverTimeouts DEFAULT = new DriverTimeouts(Duration.ofSeconds(5), Duration.ofSeconds(15));

    /** Whether a condition came to hold within the limit. */
    public static boolean await(Duration limit, Duration pause, BooleanSupplier condition) {
        long began = System.nanoTime();
        boolean late = false;
        // One look begins after the limit, or a process that was frozen would give up on what it saw before.
        while (!condition.getAsBoolean()) {
            if (late || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(pause.toNanos());
            late = System.nanoTime() - began > limit.toNanos();
        }
        return true;
    }
}
