package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.plan.NamedDelay;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Undelayed runs to compare points with, on each board: the baseline, or a core's guard with no NOPs behind it. */
final class Control {
    private static final double SICK_BELOW = 0.001;
    private static final int SICK_FACTOR = 4;

    private final String name;
    private final List<NamedDelay> delays;

    private final Map<String, Bench> benches = new LinkedHashMap<>();
    private Tally total = Tally.NONE;

    Control(String name, List<NamedDelay> delays) {
        this.name = name;

        this.delays = delays;
    }

    String name() {
        return name;
    }

    List<NamedDelay> delays() {
        return delays;
    }

    /** Over all boards. */
    Tally total() {
        return total;
    }

    Collection<Bench> benches() {
        return benches.values();
    }

    Bench on(String board) {
        return benches.computeIfAbsent(board, id -> new Bench(this, id));
    }

    /** As {@link #on}, for callers that must change nothing. */
    Bench peek(String board) {
        Bench bench = benches.get(board);
        return bench == null ? new Bench(this, board) : bench;
    }

    Bench record(String board, Reading reading) {
        Bench bench = on(board);
        bench.record(reading);
        total = total.plus(reading.tally());
        return bench;
    }

    List<Bench> healthy() {
        return benches.values().stream()
                .filter(it -> it.tally().runs() > 0 && !isSick(it))
                .toList();
    }

    /** Whether a board fails far more often than the others do, with no delay at all. */
    boolean isSick(Bench bench) {
        Tally others = total.minus(bench.tally());
        return bench.tally().failureRate() > SICK_FACTOR * others.failureRate()
                && Symptom.MASKING.chance(others, bench.tally()) < SICK_BELOW;
    }
}
