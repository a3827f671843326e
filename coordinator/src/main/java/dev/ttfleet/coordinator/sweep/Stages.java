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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits one grid's series into stages that run one after another: one look at the live ones of each table of hooks,
 * then their other runs, then pairs that failed in a mix, and then the compiled ones. Which are compiled depends on what the live ones found.
 */
final class Stages {
    /**
     * Series that run together.
     *
     * @param table null if they are compiled
     * @param again whether their points have had one run each, and now get the rest
     */
    record Stage(List<Series> series, @Nullable HookTable table, boolean again) {}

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
        setup.ifPresent(it -> it.tables().forEach(table -> byTable.put(table, new ArrayList<>())));
        step.forEach(series -> tableOf(series).map(byTable::get).ifPresent(it -> it.add(series.as(Delays.LIVE))));
        byTable.values().removeIf(List::isEmpty);
        byTable.forEach((table, series) -> live.add(new Stage(series, table, false)));
        byTable.forEach((table, series) -> live.add(new Stage(series, table, true)));
        toCompile = step;
    }

    Optional<HookTable> tableOf(Series series) {
        return setup.flatMap(it -> it.tableOf(series));
    }

    List<HookTable> tables() {
        return setup.map(LiveSetup::tables).orElse(List.of());
    }

    /** The name of the control in which a table's hooks are idle. */
    String baselineOf(HookTable table) {
        int number = tables().indexOf(table);
        return version.prefix() + "live-baseline" + (number == 0 ? "" : "-" + (number + 1));
    }

    /** Whether the next stage depends on what plain NOPs have shown. */
    boolean awaitsFindings() {
        return live.isEmpty();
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

        // A pair mostly shows a race that one of its delays shows alone, at another count.
        if (live.isEmpty() && !pairs.isEmpty() && !reproduced) {
            Series pair = pairs.remove();
            Stream.of(false, true)
                    .forEach(again -> live.add(new Stage(
                            List.of(pair.as(Delays.LIVE)), tableOf(pair).orElseThrow(), again)));
        }
        if (!live.isEmpty()) {
            return live.remove();
        }
        List<Series> series = Objects.requireNonNull(toCompile).stream()
                .filter(it -> tableOf(it).isEmpty()
                        || (plan.delays() == Delays.AUTO
                                && mayRun(it.delay())
                                && ((!reproduced && plan.budget() == null) || hasFinding.test(it.as(Delays.LIVE)))))
                .toList();
        clear();
        return new Stage(series, null, false);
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
