package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.json.Json;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How many of some points ended in each way. It does not change once it is made. */
public final class Census {
    private final Map<Look, Long> byLook = new EnumMap<>(Look.class);
    private long all;
    private long verified;
    private long unchanged;
    private long runs;
    private long failures;
    private long errors;
    private @Nullable String firstTrouble;

    private Census() {}

    public static Census of(List<Measurement> measurements) {
        var census = new Census();
        for (Measurement measurement : measurements) {
            census.add(measurement);
        }
        return census;
    }

    static Census ofLanes(List<LaneView> lanes) {

        var census = new Census();
        lanes.forEach(lane -> census.add(lane.census()));
        return census;
    }

    private void add(Measurement measurement) {
        Look look = Look.of(measurement);
        byLook.merge(look, 1L, Long::sum);
        all++;
        runs += measurement.tally().runs();
        failures += measurement.tally().failures();
        errors += measurement.tally().errors();
        if (measurement.status() == Measurement.Status.DONE) {
            verified += measurement.injection() == Measurement.Injection.VERIFIED ? 1 : 0;
            unchanged += measurement.injection() == Measurement.Injection.UNCHANGED ? 1 : 0;
        } else if (look == Look.INVALID && firstTrouble == null) {
            firstTrouble = measurement.reason();
        }
    }

    private void add(Census part) {
        part.byLook.forEach((look, points) -> byLook.merge(look, points, Long::sum));
        all += part.all;
        verified += part.verified;
        unchanged += part.unchanged;
        runs += part.runs;
        failures += part.failures;
        errors += part.errors;
        firstTrouble = firstTrouble == null ? part.firstTrouble : firstTrouble;
    }

    long all() {
        return all;
    }

    private long with(Look look) {
        return byLook.getOrDefault(look, 0L);
    }

    Map<String, Long> byLook() {
        var named = new LinkedHashMap<String, Long>();
        Stream.of(Look.values()).forEach(look -> named.put(Json.word(look), with(look)));
        return named;
    }

    long done() {
        return all - dead() - untested();
    }

    long dead() {
        return with(Look.DEAD);
    }

    /** Leaves out the points of dead sites. */
    long untested() {
        return with(Look.PENDING) + with(Look.SKIPPED) + with(Look.INVALID);
    }

    /** The points whose delay was seen in the binary. */
    long verified() {
        return verified;
    }

    /** The points that are done, but left no binary to look at. */
    long unverified() {
        return done() - verified - unchanged;
    }

    /** In runs. */
    long failures() {
        return failures;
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
        return unchanged > 0 && verified == 0;
    }

    /** Such as "96 done, 4 invalid". */
    String text() {
        Stream<String> others = Stream.of(Look.PENDING, Look.SKIPPED, Look.INVALID, Look.DEAD)
                .filter(it -> with(it) > 0)
                .map(it -> with(it) + " " + Json.word(it));
        return Stream.concat(done() > 0 ? Stream.of(done() + " done") : Stream.empty(), others)
                .collect(Collectors.joining(", "));
    }
}
