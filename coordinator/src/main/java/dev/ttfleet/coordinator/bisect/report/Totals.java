package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.level.Probe;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/**
 * What a bisect cost. Times are summed over hosts and boards, and leave out work that was cancelled.
 *
 * @param commits the commits probed
 * @param builds the checkouts and builds made for them; one that an earlier job left is not counted
 */
record Totals(int probes, int runs, long commits, long builds, Duration checkout, Duration build, Duration test) {
    /** A unit that served several groups of tests counts once. */
    static Totals of(List<Probe> all) {
        var byUnit = new LinkedHashMap<List<String>, Probe>();
        all.forEach(probe ->
                byUnit.merge(List.of(probe.attempt(), probe.key()), probe, (one, other) -> one.built() ? one : other));
        List<Probe> probes = List.copyOf(byUnit.values());
        return new Totals(
                probes.size(),
                probes.stream().mapToInt(Probe::runs).sum(),
                probes.stream().map(Probe::commit).distinct().count(),
                probes.stream().filter(Probe::built).count(),
                sum(probes, Timings::checkout),
                sum(probes, Timings::build),
                sum(probes, Timings::test));
    }

    private static Duration sum(List<Probe> probes, Function<Timings, Duration> part) {
        return probes.stream().map(Probe::timings).map(part).reduce(Duration.ZERO, Duration::plus);
    }
}
