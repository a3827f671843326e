package dev.ttfleet.common.thread;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/** The clock for leases and deadlines. It starts at the wall clock's time, and does not move when that clock is set. */
public final class SteadyClock implements InstantSource {
    public static final SteadyClock SYSTEM = new SteadyClock(InstantSource.system(), System::nanoTime);

    private final InstantSource wall;
    private final LongSupplier nanos;
    private final Instant origin;

    public SteadyClock(InstantSource wall, LongSupplier nanos) {
        this.wall = wall;
        this.nanos = nanos;
        this.origin = wall.instant().minusNanos(nanos.getAsLong());
    }

    @Override
    public Instant instant() {
        return origin.plusNanos(nanos.getAsLong());
    }

    /** One of this clock's times as the wall clock would now call it, to the second: for what is stored or shown. */
    public Instant onWall(Instant steady) {
        return steady.plusSeconds(
                Math.round(Duration.between(instant(), wall.instant()).toMillis() / 1000.0));
    }
}
