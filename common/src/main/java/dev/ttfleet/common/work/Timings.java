package dev.ttfleet.common.work;

import java.time.Duration;
import java.time.Instant;

/** When an attempt began, by its host's clock, and where its time went. */
public record Timings(Instant started, Duration checkout, Duration build, Duration test) {
    public static Timings none(Instant at) {
        return new Timings(at, Duration.ZERO, Duration.ZERO, Duration.ZERO);
    }

    public Duration total() {
        return checkout.plus(build).plus(test);
    }
}
