package dev.ttfleet.coordinator.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's time limit. Its end comes to the planner as a lookup, so that the journal has it in its place among the results. */
public final class Budget {
    private static final String KEY = "budget";

    private final @Nullable Duration limit;
    private Duration elapsed = Duration.ZERO;
    private boolean spent;

    /** {@code limit} is null for a job that has none. */
    public Budget(@Nullable Duration limit) {
        this.limit = limit;
    }

    /** Call in every round. */
    public void note(Situation situation) {
        elapsed = situation.elapsed();
    }

    public boolean isHalfSpent() {
        return limit != null && elapsed.multipliedBy(2).compareTo(limit) >= 0;
    }

    public List<Lookup> lookups() {
        return limit != null && !spent && elapsed.compareTo(limit) >= 0
                ? List.of(new Lookup(KEY, sources -> true))
                : List.of();
    }

    /** Takes an answer's key, and says whether the time has run out with it. */
    public boolean endsWith(String key) {
        boolean ends = limit != null && key.equals(KEY);
        spent |= ends;
        return ends;
    }

    public boolean isSpent() {
        return spent;
    }
}
