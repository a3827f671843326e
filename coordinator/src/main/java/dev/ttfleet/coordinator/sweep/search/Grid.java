package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.sweep.plan.Escalation;
import dev.ttfleet.coordinator.sweep.plan.NamedDelay;
import dev.ttfleet.coordinator.sweep.plan.PointId;
import dev.ttfleet.coordinator.sweep.plan.Series;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import dev.ttfleet.coordinator.sweep.plan.Version;
import dev.ttfleet.coordinator.sweep.report.ControlView;
import dev.ttfleet.coordinator.sweep.report.Measurement;
import dev.ttfleet.coordinator.sweep.sites.Site;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the points of one version of the source on one architecture. Nothing is ever compared across grids. */
final class Grid {
    /** With no valid baseline and so many invalid points, the rest would only waste boards. */
    private static final int HOPELESS_AFTER = 64;

    private final SweepPlan plan;
    private final Version version;
    private final String arch;
    private final Control baseline;
    private final Control fastDispatch;
    private final Court court;
    private final Measurements measurements;
    private final Map<String, Dossier> dossiers = new LinkedHashMap<>();
    private final Map<String, Control> controls = new LinkedHashMap<>();
    private final Set<Control> unrunGuards = new LinkedHashSet<>();
    private final Set<Point> retries = new LinkedHashSet<>();
    private final Map<Integer, Spread> spreads = new HashMap<>();
    /** One for each priority of site, to be run in turn. */
    private List<Backlog> backlogs = List.of();

    private int escalations;
    private long points;
    private long pending;
    private long valid;
    private long invalid;

    Grid(SweepPlan plan, Version version, String arch, Court.Listener listener) {
        this.plan = plan;
        this.version = version;
        this.arch = arch;
        baseline = control(version.prefix() + "baseline", List.of());
        fastDispatch = control(version.prefix() + "fast-dispatch", List.of());
        court = new Court(arch, this::dossier, listener);
        measurements = new Measurements(version.hooks(), baseline);
        open(version.hooks().delays().stream()
                .map(it -> Series.of(version, it, null, null, plan.counts()))
                .toList());
    }

    private Control control(String name, List<NamedDelay> delays) {
        return controls.computeIfAbsent(name, it -> new Control(name, delays));
    }

    private void open(List<Series> step) {
        var lanes = new EnumMap<Site.Priority, List<Lane>>(Site.Priority.class);
        for (Series series : step) {
            boolean unproven = version.hooks().mayBeCompiledOut() && series.escalation() == null;
            var lane = new Lane(
                    series, spreads.computeIfAbsent(series.counts().size(), Spread::new), plan.maxHangs(), unproven);
            // The test for the core costs every core a few instructions, so it is part of what a point is compared
            // with.
            Control control = series.control().isEmpty() ? baseline : control(series.id(0), series.control());
            if (!control.equals(baseline)) {
                unrunGuards.add(control);
            }
            dossiers.put(series.name(), new Dossier(lane, control));
            lanes.computeIfAbsent(
                            series.with() == null ? version.hooks().priority(series.delay()) : Site.Priority.ORDINARY,
                            unused -> new ArrayList<>())
                    .add(lane);
            points += lane.size();
            pending += lane.size();
        }
        backlogs = lanes.values().stream().map(Backlog::new).toList();
    }

    void escalate(long seed) {
        var live = new LinkedHashMap<List<String>, NamedDelay>();
        for (Dossier dossier : dossiers.values()) {
            Series series = dossier.lane().series();
            if (series.escalation() == null && !dossier.lane().dead()) {
                live.putIfAbsent(List.of(series.delay().actor(), series.delay().position()), series.delay());
            }
        }
        Escalation step = plan.escalations().steps().get(escalations++);
        open(plan.escalations().series(step, version, List.copyOf(live.values()), plan.counts(), seed));
    }

    void observe(UnitKey key, @Nullable Board board, Reading reading) {
        Control control = controls.get(key.subject());
        String pinned = key.board();
        if (pinned == null) {
            point(key.subject()).ifPresent(point -> measured(point, key, measurements.of(point, board, reading)));
        } else if (control == null) {
            point(key.subject()).ifPresent(point -> court.checked(point, pinned, reading));
        } else {
            unrunGuards.remove(control);
            court.baselineGrew(control.record(pinned, reading));
        }
    }

    private void measured(Point point, UnitKey key, Measurement measurement) {
        Lane lane = point.lane();
        retries.remove(point);
        pending -= lane.pending();
        lane.record(point.index(), measurement);
        pending += lane.pending();
        backlogs.forEach(it -> it.measured(point));
        dossier(lane).changed();
        if (measurement.validOn() != null) {
            valid++;
        } else if (key.number() == 0 && !measurement.dead() && blamesBoard(measurement.board())) {
            retries.add(point);
        } else if (++invalid >= HOPELESS_AFTER && valid == 0 && baseline.total().runs() == 0) {
            skipRest("not even the baseline is valid");
        }
        court.measured(point);
    }

    /** Whether a point is invalid on a board where the baseline is too, although it works on others. */
    private boolean blamesBoard(@Nullable String board) {
        return baseline.total().runs() > 0
                && (board == null || baseline.peek(board).trouble() != null);
    }

    void skipRest(String reason) {
        backlogs.forEach(it -> it.skipAll(reason));
        pending = 0;
        dossiers.values().forEach(Dossier::changed);
    }

    boolean knows(String subject) {
        return controls.containsKey(subject) || point(subject).isPresent();
    }

    Optional<Point> point(String text) {
        PointId id = PointId.parse(text).orElse(null);
        Dossier dossier = id == null ? null : dossiers.get(id.series());
        if (id == null || dossier == null) {
            return Optional.empty();
        }
        int index = Collections.binarySearch(dossier.lane().series().counts(), id.count());
        return index < 0 ? Optional.empty() : Optional.of(new Point(dossier.lane(), index));
    }

    /** First measurements, best first. */
    Iterator<Errands.Errand> nextPoints() {

        return Lazily.concat(
                retries.stream().map(it -> errand(it, 1)).iterator(),
                Lazily.stream(Lazily.flatten(
                                backlogs.stream().map(Backlog::next).iterator()))
                        .map(it -> errand(it, 0))
                        .iterator());
    }

    private Errands.Errand errand(Point point, int number) {
        return new Errands.Errand(
                new UnitKey(point.id(), arch, number, null),
                point.delays(),
                plan.trial().runs(),
                true);
    }

    /** Those of the boards whose first measurements are worth having: not the sick ones, while there are others. */
    List<String> fitAmong(List<String> boards) {
        List<String> fit = boards.stream()
                .map(baseline::peek)
                .filter(it -> it.trouble() == null && !baseline.isSick(it))
                .map(Bench::board)
                .toList();
        List<String> usable = fit.isEmpty() ? boards : fit;
        // A hang is confirmed in several short units, and each would wait behind a point that its board had been given
        // to hold.
        Set<String> confirming = court.boardsConfirmingAHang();
        List<String> free =
                usable.stream().filter(it -> !confirming.contains(it)).toList();
        return free.isEmpty() ? usable : free;
    }

    boolean allMeasured() {
        return backlogs.stream().allMatch(Backlog::isEmpty) && retries.isEmpty();
    }

    Dossier dossier(Lane lane) {
        return Objects.requireNonNull(dossiers.get(lane.series().name()));
    }

    Collection<Dossier> dossiers() {
        return dossiers.values();
    }

    List<ControlView> controlViews() {
        return controls.values().stream()
                .flatMap(it -> it.benches().stream())
                .filter(it -> it.units() > 0)
                .map(this::view)
                .toList();
    }

    private ControlView view(Bench bench) {
        Control control = bench.control();
        ControlView.Kind kind = control.equals(baseline)
                ? ControlView.Kind.BASELINE
                : control.equals(fastDispatch) ? ControlView.Kind.FAST_DISPATCH : ControlView.Kind.GUARD;
        return new ControlView(
                control.name(),
                kind,
                version.ref(),
                arch,
                bench.board(),
                bench.tally(),
                control.isSick(bench),
                bench.trouble());
    }

    Set<Control> unrunGuards() {
        return unrunGuards;
    }

    Optional<Lane> currentLane() {
        return backlogs.stream().filter(it -> !it.isEmpty()).findFirst().flatMap(Backlog::current);
    }

    Version version() {
        return version;
    }

    String arch() {
        return arch;
    }

    Control baseline() {
        return baseline;
    }

    Control fastDispatch() {
        return fastDispatch;
    }

    Court court() {
        return court;
    }

    /** How many of the plan's escalations it has begun. */
    int escalations() {
        return escalations;
    }

    long points() {
        return points;
    }

    long pending() {
        return pending;
    }

    boolean anyValid() {
        return valid > 0;
    }
}
