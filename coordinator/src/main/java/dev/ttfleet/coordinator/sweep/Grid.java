package dev.ttfleet.coordinator.sweep;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.sweep.confirm.BoardBaseline;
import dev.ttfleet.coordinator.sweep.confirm.Confirmations;
import dev.ttfleet.coordinator.sweep.confirm.Control;
import dev.ttfleet.coordinator.sweep.confirm.SeriesFindings;
import dev.ttfleet.coordinator.sweep.explore.CountOrder;
import dev.ttfleet.coordinator.sweep.explore.Lane;
import dev.ttfleet.coordinator.sweep.explore.Point;
import dev.ttfleet.coordinator.sweep.explore.PointOrder;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.PointId;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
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
    private final SourceVersion version;
    private final String arch;
    private final Control baseline;
    private final Control fastDispatch;
    private final Confirmations confirmations;
    private final Measurements measurements;
    private final Map<String, SeriesFindings> bySeries = new LinkedHashMap<>();
    private final Map<String, Control> controls = new LinkedHashMap<>();
    private final Set<Control> unrunGuards = new LinkedHashSet<>();
    private final Set<Point> retries = new LinkedHashSet<>();
    private final Map<Integer, CountOrder> orders = new HashMap<>();
    /** One for each priority of site, to be run in turn. */
    private List<PointOrder> backlogs = List.of();

    private int escalations;
    private long points;
    private long pending;
    private long valid;
    private long invalid;

    Grid(SweepPlan plan, SourceVersion version, String arch, Confirmations.Listener listener) {
        this.plan = plan;
        this.version = version;
        this.arch = arch;
        baseline = control(version.prefix() + "baseline", List.of());
        fastDispatch = control(version.prefix() + "fast-dispatch", List.of());
        confirmations = new Confirmations(arch, this::seriesFindings, listener);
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
                    series, orders.computeIfAbsent(series.counts().size(), CountOrder::new), plan.maxHangs(), unproven);
            // The test for the core costs every core a few instructions, so it is part of what a point is compared
            // with.
            Control control = series.control().isEmpty() ? baseline : control(series.id(0), series.control());
            if (!control.equals(baseline)) {
                unrunGuards.add(control);
            }
            bySeries.put(series.name(), new SeriesFindings(lane, control));
            lanes.computeIfAbsent(
                            series.with() == null ? version.hooks().priority(series.delay()) : Site.Priority.ORDINARY,
                            unused -> new ArrayList<>())
                    .add(lane);
            points += lane.size();
            pending += lane.size();
        }
        backlogs = lanes.values().stream().map(PointOrder::new).toList();
    }

    void escalate(long seed) {
        var live = new LinkedHashMap<List<String>, NamedDelay>();
        for (SeriesFindings seriesFindings : bySeries.values()) {
            Series series = seriesFindings.lane().series();
            if (series.escalation() == null && !seriesFindings.lane().dead()) {
                live.putIfAbsent(List.of(series.delay().actor(), series.delay().position()), series.delay());
            }
        }
        Escalation step = plan.escalations().steps().get(escalations++);
        open(plan.escalations().series(step, version, List.copyOf(live.values()), plan.counts(), seed));
    }

    void observe(UnitKey key, @Nullable Board board, UnitReading reading) {
        Control control = controls.get(key.subject());
        String pinned = key.board();
        if (pinned == null) {
            point(key.subject()).ifPresent(point -> measured(point, key, measurements.of(point, board, reading)));
        } else if (control == null) {
            point(key.subject()).ifPresent(point -> confirmations.checked(point, pinned, reading));
        } else {
            unrunGuards.remove(control);
            confirmations.baselineGrew(control.record(pinned, reading));
        }
    }

    private void measured(Point point, UnitKey key, Measurement measurement) {
        Lane lane = point.lane();
        retries.remove(point);
        pending -= lane.pending();
        lane.record(point.index(), measurement);
        pending += lane.pending();

        if (measurement.validOn() != null) {
            valid++;
        } else if (key.number() == 0 && !measurement.dead() && blamesBoard(measurement.board())) {
            retries.add(point);
        } else if (++invalid >= HOPELESS_AFTER && valid == 0 && baseline.total().runs() == 0) {
            skipRest("not even the baseline is valid");
        }
        confirmations.measured(point);
    }

    /** Whether a point is invalid on a board where the baseline is too, although it works on others. */
    private boolean blamesBoard(@Nullable String board) {
        return baseline.total().runs() > 0
                && (board == null || baseline.peek(board).trouble() != null);
    }

    void skipRest(String reason) {
        backlogs.forEach(it -> it.skipAll(reason));
        pending = 0;
    }

    boolean knows(String subject) {
        return controls.containsKey(subject) || point(subject).isPresent();
    }

    Optional<Point> point(String text) {
        PointId id = PointId.parse(text).orElse(null);
        SeriesFindings seriesFindings = id == null ? null : bySeries.get(id.series());
        if (id == null || seriesFindings == null) {
            return Optional.empty();
        }
        int index = Collections.binarySearch(seriesFindings.lane().series().counts(), id.count());
        return index < 0 ? Optional.empty() : Optional.of(new Point(seriesFindings.lane(), index));
    }

    /** First measurements, best first. */
    Iterator<PinnedUnits.Planned> nextPoints() {

        return Iterators.concat(
                retries.stream().map(it -> planned(it, 1)).iterator(),
                Streams.stream(Iterators.concat(
                                backlogs.stream().map(PointOrder::next).iterator()))
                        .map(it -> planned(it, 0))
                        .iterator());
    }

    private PinnedUnits.Planned planned(Point point, int number) {
        return new PinnedUnits.Planned(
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
                .map(BoardBaseline::board)
                .toList();
        List<String> usable = fit.isEmpty() ? boards : fit;
        // A hang is confirmed in several short units, and each would wait behind a point that its board had been given
        // to hold.
        Set<String> confirming = confirmations.boardsConfirmingAHang();
        List<String> free =
                usable.stream().filter(it -> !confirming.contains(it)).toList();
        return free.isEmpty() ? usable : free;
    }

    boolean allMeasured() {
        return backlogs.stream().allMatch(PointOrder::isEmpty) && retries.isEmpty();
    }

    SeriesFindings seriesFindings(Lane lane) {
        return Objects.requireNonNull(bySeries.get(lane.series().name()));
    }

    Collection<SeriesFindings> bySeries() {
        return bySeries.values();
    }

    List<ControlResult> controlViews() {
        return controls.values().stream()
                .flatMap(it -> it.boardBaselines().stream())
                .filter(it -> it.units() > 0)
                .map(this::view)
                .toList();
    }

    private ControlResult view(BoardBaseline boardBaseline) {
        Control control = boardBaseline.control();
        ControlResult.Kind kind = control.equals(baseline)
                ? ControlResult.Kind.BASELINE
                : control.equals(fastDispatch) ? ControlResult.Kind.FAST_DISPATCH : ControlResult.Kind.GUARD;
        return new ControlResult(
                control.name(),
                kind,
                version.ref(),
                arch,
                boardBaseline.board(),
                boardBaseline.tally(),
                control.isSick(boardBaseline),
                boardBaseline.trouble());
    }

    Set<Control> unrunGuards() {
        return unrunGuards;
    }

    Optional<Lane> currentLane() {
        return backlogs.stream().filter(it -> !it.isEmpty()).findFirst().flatMap(PointOrder::current);
    }

    SourceVersion version() {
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

    Confirmations confirmations() {
        return confirmations;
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
