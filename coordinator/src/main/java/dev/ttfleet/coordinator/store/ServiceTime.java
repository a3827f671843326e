package dev.ttfleet.coordinator.store;

import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The time for which this database's coordinators have run, with at most a day for each stop. It tells a job's age apart from the wall clock. */
public final class ServiceTime {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceTime.class);
    private static final Duration LONGEST_STOP = Duration.ofDays(1);

    private final Store store;

    public ServiceTime(Store store) {
        this.store = store;
    }

    /** Counts the time since the last count, at a start, when only the wall clock can tell it. */
    public void addStop(Instant wall) {
        double days = store.read()
                .first("SELECT julianday(?) - julianday(wall) FROM service_time", row -> row.getDouble(1), wall)
                .orElseThrow();
        if (Math.abs(days) > 30) {
            LOG.warn("The clock has moved by {} days since the last run, which no job's age counts", Math.round(days));
        }
        add(Duration.ofMillis(Math.round(LONGEST_STOP.toMillis() * Math.max(0, Math.min(1, days)))), wall);
    }

    public void add(Duration passed, Instant wall) {
        store.write("UPDATE service_time SET millis = millis + ?, wall = ?", passed.toMillis(), wall);
    }
}
