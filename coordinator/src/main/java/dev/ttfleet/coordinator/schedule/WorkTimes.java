package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.time.Duration;
import java.time.Instant;

/** How long a job's next unit or build may take, going by the longest of its recent ones. Zero until one has been seen. */
final class WorkTimes {
    /** A first build or run is cold, and says less about the next as others follow. */
    private static final double FADE = 0.8;

    private Duration unit = Duration.ZERO;
    private Duration build = Duration.ZERO;

    /** Work that was cut short counts too: it takes at least that long. */
    void add(Attempt attempt, Result result) {
        Duration took = result.timings().total();
        double kept = result.outcome() == Outcome.COMPLETED ? FADE : 1;
        if (attempt.isBuild()) {
            build = longer(build, kept, took);
        } else {
            unit = longer(unit, kept, took);
        }
    }

    private static Duration longer(Duration before, double kept, Duration took) {
        return Duration.ofMillis(Math.max((long) (kept * before.toMillis()), took.toMillis()));
    }

    /** Whether a board's host will be there for one more unit, after those that it has. */
    boolean fitsUnit(Slot slot, Instant now) {
        return slot.host().outlasts(unit.multipliedBy(slot.load() + 1L), now);
    }

    boolean fitsBuild(Host host, Instant now) {
        return host.outlasts(build.plus(unit), now);
    }
}
