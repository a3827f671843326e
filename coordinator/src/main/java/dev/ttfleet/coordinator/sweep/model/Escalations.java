package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.TensixCore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The wider searches of one sweep.
 *
 * @param steps tried in turn while nothing has reproduced
 * @param forced how many of the first steps run whatever has been found, because the user asked for them afterwards
 * @param pairBudget the most points of {@code pairs}
 * @param cores those that {@code cores} delays, one at a time
 * @param seed for the sample of pairs; null leaves it to the job
 */
public record Escalations(
        List<Escalation> steps,
        int forced,
        int pairBudget,
        List<TensixCore> cores,
        @Nullable Long seed) {
    public static final Escalations NONE = new Escalations(List.of(), 0, 1000, List.of(new TensixCore(0, 0)), null);

    private static final List<Integer> COARSE_COUNTS = List.of(100, 200, 500, 1000, 2000, 5000, 10_000);

    /**
     * The series of one step.
     *
     * @param live one delay for each position that is not known to be dead
     */
    public List<Series> series(
            Escalation step, SourceVersion version, List<NamedDelay> live, List<Integer> counts, long jobSeed) {
        return switch (step) {
            case COARSE -> coarse(version, live, counts);
            case PAIRS -> new DelayPairs(version, live, counts).within(pairBudget, seed == null ? jobSeed : seed);
            case CORES ->
                cores.stream()
                        .filter(it -> step.obstacleIn(version).isEmpty())
                        .flatMap(core -> live.stream().map(it -> Series.of(version, it.on(core), null, step, counts)))
                        .toList();
        };
    }

    /** Hand-placed hooks know only NOPs, so they get that many NOPs in place of a timed wait. */
    private static List<Series> coarse(SourceVersion version, List<NamedDelay> live, List<Integer> fine) {
        boolean timed = version.hooks().supportsTimedWait();
        List<Integer> counts =
                COARSE_COUNTS.stream().filter(it -> timed || !fine.contains(it)).toList();
        return live.stream()
                .filter(it -> !counts.isEmpty())
                .map(it -> Series.of(
                        version,
                        it.in(timed ? NamedDelay.Measure.CYCLES : NamedDelay.Measure.NOPS),
                        null,
                        Escalation.COARSE,
                        counts))
                .toList();
    }
}
