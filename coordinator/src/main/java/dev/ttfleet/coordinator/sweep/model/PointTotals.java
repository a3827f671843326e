package dev.ttfleet.coordinator.sweep.model;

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
public final class PointTotals {
    private final Map<PointStatus, Long> byStatus = new EnumMap<>(PointStatus.class);
    private long all;
    private long verified;
    private long unchanged;
    private long runs;

    private long errors;
    private @Nullable String firstTrouble;

    private PointTotals() {}

    public static PointTotals ofLanes(List<LaneSnapshot> lanes) {
        var totals = new PointTotals();
        lanes.forEach(lane -> lane.measurements().forEach(totals::add));
        return totals;
    }

    private void add(Measurement measurement) {
        PointStatus status = PointStatus.of(measurement);
        byStatus.merge(status, 1L, Long::sum);
        all++;
        runs += measurement.tally().runs();

        errors += measurement.tally().errors();
        if (measurement.status() == Measurement.Status.DONE) {
            verified += measurement.injection() == Measurement.Injection.VERIFIED ? 1 : 0;
            unchanged += measurement.injection() == Measurement.Injection.UNCHANGED ? 1 : 0;
        } else if (status == PointStatus.INVALID && firstTrouble == null) {
            firstTrouble = measurement.reason();
        }
    }

    public long all() {
        return all;
    }

    private long with(PointStatus status) {
        return byStatus.getOrDefault(status, 0L);
    }

    public Map<String, Long> byStatus() {
        var named = new LinkedHashMap<String, Long>();
        Stream.of(PointStatus.values()).forEach(status -> named.put(Json.word(status), with(status)));
        return named;
    }

    public long done() {
        return all - dead() - untested();
    }

    public long dead() {
        return with(PointStatus.DEAD);
    }

    /** Leaves out the points of dead sites. */
    public long untested() {
        return with(PointStatus.PENDING) + with(PointStatus.SKIPPED) + with(PointStatus.INVALID);
    }

    /** The points whose delay was seen in the binary. */
    public long verified() {
        return verified;
    }

    /** The points that are done, but left no binary to look at. */
    long unverified() {
        return done() - verified - unchanged;
    }

    /** Whether every run ended in an error, so that none is known to have reached the kernel or its check. */
    public boolean onlyErrors() {
        return runs > 0 && errors == runs;
    }

    /** Why the first invalid point is invalid. */
    public Optional<String> firstTrouble() {
        return Optional.ofNullable(firstTrouble);
    }

    /** Whether binaries were seen, and no delay changed any. */
    public boolean inert() {
        return unchanged > 0 && verified == 0;
    }

    /** Such as "96 done, 4 invalid". */
    public String text() {
        Stream<String> others = Stream.of(
                        PointStatus.PENDING, PointStatus.SKIPPED, PointStatus.INVALID, PointStatus.DEAD)
                .filter(it -> with(it) > 0)
                .map(it -> with(it) + " " + Json.word(it));
        return Stream.concat(done() > 0 ? Stream.of(done() + " done") : Stream.empty(), others)
                .collect(Collectors.joining(", "));
    }
}
