package dev.ttfleet.coordinator.sweep.model;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What can be live on one architecture, as runs with hooks at count 0 have shown. A hook that is in neither list is compiled.
 *
 * @param running the hooks that ran
 * @param neverRun the hooks that did not, although others of their actor did
 * @param obstacle why some or all hooks cannot be live
 * @param runTime of one live run
 */
public record LiveSetup(
        List<HookTable> tables,
        List<NamedDelay> running,
        List<NamedDelay> neverRun,
        @Nullable String obstacle,
        Duration runTime) {
    public static LiveSetup none(String why) {
        return new LiveSetup(List.of(), List.of(), List.of(), why, Duration.ZERO);
    }

    /** Empty if the job asks for compiled points. */
    public static Optional<LiveSetup> of(SweepPlan plan, SourceVersion version, String arch) {
        if (plan.delays() == Delays.COMPILED || arch.isEmpty()) {
            return Optional.empty();
        }
        if (!(version.hooks() instanceof AutoHooks hooks)) {
            return Optional.of(none("manual hooks are always compiled")).filter(it -> plan.delays() == Delays.LIVE);
        }
        return Optional.ofNullable(hooks.discovery())
                .map(it -> it.live().getOrDefault(arch, none("its first board came after the hooks were tried")));
    }

    /** The table that has a running hook for each of a series' delays. */
    public Optional<HookTable> tableOf(Series series) {
        List<NamedDelay> delays = series.delaysAt(0);
        return tables.stream()
                .filter(table -> delays.stream()
                        .allMatch(it -> table.indexOf(it) >= 0 && (running.contains(it.hook()) || neverRuns(it))))
                .findFirst();
    }

    public boolean neverRuns(NamedDelay delay) {
        return neverRun.contains(delay.hook());
    }
}
