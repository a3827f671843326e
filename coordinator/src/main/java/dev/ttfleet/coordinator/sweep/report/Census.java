package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.json.Json;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How many of some lanes' points ended in each way. */
final class Census {
    private final Map<Measurement.Status, Long> byStatus = new EnumMap<>(Measurement.Status.class);
    private final Map<Measurement.Injection, Long> byInjection = new EnumMap<>(Measurement.Injection.class);
    private long all;
    private long dead;
    private long runs;
    private long errors;
    private @Nullable String firstTrouble;

    Census(List<LaneView> lanes) {
        for (LaneView lane : lanes) {
            lane.measurements().forEach(this::add);
        }
    }

    private void add(Measurement measurement) {
        all++;
        runs += measurement.tally().runs();
        errors += measurement.tally().errors();
        if (measurement.dead()) {
            dead++;
            return;
        }
        byStatus.merge(measurement.status(), 1L, Long::sum);
        if (measurement.status() == Measurement.Status.DONE && measurement.injection() != null) {
            byInjection.merge(measurement.injection(), 1L, Long::sum);
        } else if (measurement.status() == Measurement.Status.INVALID && firstTrouble == null) {
            firstTrouble = measurement.reason();
        }
    }

    long all() {
        return all;
    }

    /** Leaves out the points of dead sites. */
    long with(Measurement.Status status) {
        return byStatus.getOrDefault(status, 0L);
    }

    /** Among the points that are done. */
    long with(Measurement.Injection injection) {
        return byInjection.getOrDefault(injection, 0L);
    }

    long done() {
        return with(Measurement.Status.DONE);
    }

    long dead() {
        return dead;
    }

    long runs() {
        return runs;
    }

    /** Whether every run ended in an error, so that none is known to have reached the kernel or its check. */
    boolean onlyErrors() {
        return runs > 0 && errors == runs;
    }

    /** Why the first invalid point is invalid. */
    Optional<String> firstTrouble() {
        return Optional.ofNullable(firstTrouble);
    }

    /** Whether binaries were seen, and no delay changed any. */
    boolean inert() {
        return with(Measurement.Injection.UNCHANGED) > 0 && with(Measurement.Injection.VERIFIED) == 0;
    }

    /** Such as "96 done, 4 invalid". */
    String text() {
        var parts = new ArrayList<String>();
        byStatus.forEach((status, count) -> parts.add(count + " " + Json.word(status)));
        if (dead > 0) {
            parts.add(dead + " dead");
        }
        return String.join(", ", parts);
    }
}
