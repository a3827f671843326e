package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.LiveSetup;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Splits one grid's series into stages that run one after another: the live ones of each table of hooks, then pairs that failed
 * in a mix, then the compiled ones. Which are compiled depends on what the live ones found.
 */
final class Stages {
    /** {@code table} is null for compiled series; otherwise {@code baseline} names the control with its hooks idle. */
    record Stage(List<Series> series, @Nullable HookTable table, String baseline) {}

    private final SweepPlan plan;
    private final SourceVersion version;
    private final String arch;
    private final Optional<LiveSetup> setup;
    private final Deque<Stage> live = new ArrayDeque<>();
    private final List<List<NamedDelay>> untraced = new ArrayList<>();
    private final Deque<Series> pairs = new ArrayDeque<>();
    private @Nullable List<Series> toCompile;

    Stages(SweepPlan plan, SourceVersion version, String arch) {
        this.plan = plan;
        this.version = version;
        this.arch = arch;
        this.setup = LiveSetup.of(plan, version, arch);
    }

    /** Takes the job's own series, or an escalation's. */
    void add(List<Series> step) {
        var byTable = new LinkedHashMap<HookTable, List<Series>>();
        step.forEach(series -> tableOf(series)
                .ifPresent(table ->
                        byTable.computeIfAbsent(table, it -> new ArrayList<>()).add(series)));
        byTable.forEach((table, series) -> live.add(liveStage(series, table)));
        toCompile = step;
    }

    private Optional<HookTable> tableOf(Series series) {
        return setup.flatMap(it -> it.tableOf(series));
    }

    private Stage liveStage(List<Series> series, HookTable table) {
        int number = setup.orElseThrow().tables().indexOf(table);
        return new Stage(
                series.stream().map(it -> it.as(Delays.LIVE)).toList(),
                table,
                version.prefix() + "live-baseline" + (number == 0 ? "" : "-" + (number + 1)));
    }

    /** Takes delays that failed together, and not apart. */
    void addUntraced(List<NamedDelay> delays) {
        if (delays.size() == 2) {
            pairs.add(Series.of(
                    version,
                    delays.get(0).times(0),
                    delays.get(1),
                    Escalation.PAIRS,
                    List.of(delays.get(0).count())));
        } else {
            untraced.add(delays);
        }
    }

    boolean hasNext() {
        return toCompile != null;
    }

    /** {@code reproduced} says whether plain NOPs have shown any finding so far. */
    Stage next(Predicate<Series> hasFinding, boolean reproduced) {
        if (!live.isEmpty()) {
            return live.remove();
        }
        // A pair mostly shows a race that one of its delays shows alone, at another count.
        if (!pairs.isEmpty() && !reproduced) {
            Series pair = pairs.remove();
            return liveStage(List.of(pair), tableOf(pair).orElseThrow());
        }
        List<Series> series = Objects.requireNonNull(toCompile).stream()
                .filter(it -> tableOf(it).isEmpty()
                        || (plan.delays() == Delays.AUTO
                                && mayRun(it.delay())
                                && (!reproduced || hasFinding.test(it.as(Delays.LIVE)))))
                .toList();
        clear();
        return new Stage(series, null, "");
    }

    void clear() {
        live.clear();
        pairs.clear();
        toCompile = null;
    }

    boolean mayRun(NamedDelay delay) {
        return setup.filter(it -> it.neverRuns(delay)).isEmpty();
    }

    /** For the report's notes. */
    List<String> remarks() {
        var remarks = new ArrayList<String>();
        String where = " on " + arch + (version.ref() == null ? "" : " at " + version.ref());
        setup.filter(it -> it.obstacle() != null)
                .ifPresent(it -> remarks.add((it.running().isEmpty() ? "All points" : "Some points") + where
                        + " are compiled, as live delays cannot work for them: " + it.obstacle() + "."));
        untraced.forEach(delays -> remarks.add("A run" + where
                + " failed with these live delays together, and no half of them failed alone: "
                + delays.stream().map(it -> it.name() + ":" + it.count()).collect(Collectors.joining(", ")) + "."));
        return remarks;
    }
}
