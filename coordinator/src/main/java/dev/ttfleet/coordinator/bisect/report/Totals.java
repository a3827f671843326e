package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Probe;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * What a bisect cost. Times are summed over hosts and boards, and leave out work that was cancelled.
 *
 * @param commits the commits probed
 * @param builds the checkouts and builds made for them; one that an earlier job left is not counted
 */
record Totals(int probes, int runs, long commits, long builds, Duration checkout, Duration build, Duration test) {
    static Totals of(LevelSnapshot findings) {
        List<Probe> probes = findings.probes();
        return new Totals(
                probes.size(),
                findings.runs(),
                probes.stream().map(Probe::commit).distinct().count(),
                probes.stream().filter(Probe::built).count(),
                sum(probes, Timings::checkout),
                sum(probes, Timings::build),
                sum(probes, Timings::test));
    }

    Totals plus(Totals other) {
        return new Totals(
                probes + other.probes,
                runs + other.runs,
                commits + other.commits,
                builds + other.builds,
                checkout.plus(other.checkout),
                build.plus(other.build),
                test.plus(other.test));
    }

    private static Duration sum(List<Probe> probes, Function<Timings, Duration> part) {
        return probes.stream().map(Probe::timings).map(part).reduce(Duration.ZERO, Duration::plus);
    }
}
