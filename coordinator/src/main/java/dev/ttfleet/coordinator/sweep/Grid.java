package dev.ttfleet.coordinator.sweep;

import com.google.common.collect.Iterators;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.sweep.confirm.BoardBaseline;
import dev.ttfleet.coordinator.sweep.confirm.Confirmations;
import dev.ttfleet.coordinator.sweep.confirm.Control;
import dev.ttfleet.coordinator.sweep.confirm.Explanations;
import dev.ttfleet.coordinator.sweep.confirm.FindingEvidence;
import dev.ttfleet.coordinator.sweep.confirm.SeriesFindings;
import dev.ttfleet.coordinator.sweep.explore.CountOrder;
import dev.ttfleet.coordinator.sweep.explore.Lane;
import dev.ttfleet.coordinator.sweep.explore.Mixes;
import dev.ttfleet.coordinator.sweep.explore.Point;
import dev.ttfleet.coordinator.sweep.explore.PointOrder;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Hit;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.PointId;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.UndelayedOutputs;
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

/**
 * All the points of one version of the source on one architecture. Nothing is ever compared across grids. The job's own series,
 * and then each escalation's, run in the stages that {@link Stages} gives.
 */
final class Grid {
    /** With no valid baseline and so many invalid points, the rest would only waste boards. */
    private static final int HOPELESS_AFTER = 64;

    /** The numbers in the keys of a point's own units. */
    private static final int FIRST = 0;

    private static final int RETRY = 1;
    private static final int SECOND_LOOK = 2;

    private final SweepPlan plan;
    private final SourceVersion version;
    private final String arch;
    private final Control compiledBaseline;
    private final Control fastDispatch;
    private final Confirmations confirmations;
    private final Explanations explanations;
    private final Stages stages;
    private final long seed;
    private final Measurements measurements;
    private final UndelayedOutputs outputs = new UndelayedOutputs();
    private final @Nullable Hit hit;
    private final Map<String, SeriesFindings> bySeries = new LinkedHashMap<>();
    private final Map<String, Control> controls = new LinkedHashMap<>();
    private final Set<Control> unrunGuards = new LinkedHashSet<>();
    private final Set<Point> retries = new LinkedHashSet<>();
    private final Map<Integer, CountOrder> orders = new HashMap<>();
    /** One for each priority of site, to be run in turn. */
    private List<PointOrder> backlogs = List.of();

    /** That of the stage that runs now. */
    private Control baseline;

    private final List<Mixes> mixes = new ArrayList<>();
    private boolean secondLooks;
    private boolean anyFinding;
    private int escalations;
    private long points;
    private long pending;
    private long withoutLook;
    private long valid;
    private long invalid;

    /** With a {@code hit} it has only that one's site. */
    Grid(
            SweepPlan plan,
            SourceVersion version,
            String arch,
            long seed,
            @Nullable Hit hit,
            Confirmations.Listener listener) {
        this.hit = hit;
        this.plan = plan;
        this.version = version;
        this.arch = arch;
        this.seed = seed;
        compiledBaseline = control(version.prefix() + "baseline", List.of(), null);
        baseline = compiledBaseline;
        fastDispatch = control(version.prefix() + "fast-dispatch", List.of(), null);
        confirmations = new Confirmations(arch, this::seriesFindings, listener);

        measurements = new Measurements(version.hooks(), compiledBaseline);
        stages = new Stages(plan, version, arch);
        explanations = new Explanations(plan, arch, stages.tables(), this::compiledControl);
        List<Series> own = (hit == null
                        ? version.hooks().delays()
                        : List.of(hit.delay().times(0)))
                .stream()
                        .map(it -> Series.of(version, it, null, null, plan.counts()))
                        .toList();
        begin(own);
        if (hit != null) {
            point(own.get(0).as(plan.delays()).id(hit.delay().count()))
                    .ifPresent(it -> confirmations.insistOn(it, hit.board(), Set.of(hit.symptom())));
            confirmations.proceed();
        }
    }

    private Control control(String name, List<NamedDelay> delays, @Nullable HookTable table) {
        return controls.computeIfAbsent(name, it -> new Control(name, delays, table));
    }

    /** The test for a core costs every core a few instructions, so it is part of what such a point is compared with. */
    private Control compiledControl(Series series) {
        return series.control().isEmpty() ? compiledBaseline : control(series.id(0), series.control(), null);
    }

    private void begin(List<Series> step) {
        stages.add(step);
        step.forEach(series -> stages.tableOf(series).ifPresent(table -> laneOf(series.as(Delays.LIVE), table)));
        openStage();
        advance();
    }

    /** Goes on to the next stage that has any points, once all hits of this one are settled. */
    void advance() {
        while (stages.hasNext()
                && stageIsMeasured()
                && !confirmations.awaitsRuns()
                && (!stages.awaitsFindings() || explanations.plainTrials().isEmpty())) {
            openStage();
        }
    }

    private void openStage() {
        Stages.Stage stage = stages.next(this::hasFinding, explanations.anyShowsPlain());
        HookTable table = stage.table();
        var lanes = new EnumMap<Site.Priority, List<Lane>>(Site.Priority.class);
        for (Series series : stage.series()) {
            lanes.computeIfAbsent(
                            series.with() == null ? version.hooks().priority(series.delay()) : Site.Priority.ORDINARY,
                            unused -> new ArrayList<>())
                    .add(laneOf(series, table));
        }
        backlogs = lanes.values().stream()
                .map(it -> new PointOrder(it, stage.again()))
                .toList();
        secondLooks = stage.again();
        if (stageIsMeasured()) {
            return;
        }
        baseline = table == null ? compiledBaseline : liveBaseline(table);
        if (table != null
                && !stage.again()
                && !anyFinding
                && hit == null
                && stage.series().get(0).escalation() == null) {
            mixes.add(new Mixes(
                    baseline.name() + "~",
                    table.hooks().stream()
                            .filter(it -> stages.tableOf(Series.of(version, it, null, null, List.of()))
                                            .isPresent()
                                    && stages.mayRun(it))
                            .toList(),
                    plan.counts(),
                    seed));
        }
    }

    private Control liveBaseline(HookTable table) {
        return control(stages.baselineOf(table), List.of(), table);
    }

    private Lane laneOf(Series series, @Nullable HookTable table) {
        if (bySeries.containsKey(series.name())) {
            return bySeries.get(series.name()).lane();
        }
        boolean unproven = version.hooks().mayBeCompiledOut()
                && (series.live() ? series.delay().core() != null : series.escalation() == null);
        var lane = new Lane(
                series,
                orders.computeIfAbsent(series.counts().size(), CountOrder::new),
                plan.maxHangs(),
                unproven,
                series.live() && plan.trial().runs() > 1);
        if (!stages.mayRun(series.delay())) {
            lane.markDead();
        }
        Control control = table == null ? compiledControl(series) : liveBaseline(table);
        if (!control.delays().isEmpty()) {
            unrunGuards.add(control);
        }
        bySeries.put(series.name(), new SeriesFindings(lane, control));
        points += lane.size();
        pending += lane.pending();
        withoutLook += lane.withoutLook();
        return lane;
    }

    private boolean hasFinding(Series series) {
        return bySeries.containsKey(series.name())
                && !bySeries.get(series.name()).findings().isEmpty();
    }

    /** Takes a finding that is new, and says whether it is only a live one again, as compiled points show it. */
    boolean explain(SeriesFindings lane, FindingEvidence finding, Symptom symptom) {
        anyFinding = true;
        mixes.forEach(Mixes::stop);
        Series series = lane.lane().series();
        SeriesFindings live =
                series.live() ? null : bySeries.get(series.as(Delays.LIVE).name());
        boolean repeats = live != null && live.findings().containsKey(symptom);
        if (!repeats) {
            explanations.begin(lane, finding, stages::mayRun);
        }
        return repeats;
    }

    void escalate() {
        var live = new LinkedHashMap<List<String>, NamedDelay>();
        for (SeriesFindings seriesFindings : bySeries.values()) {
            Series series = seriesFindings.lane().series();
            if (series.escalation() == null && !seriesFindings.lane().dead()) {
                live.putIfAbsent(List.of(series.delay().actor(), series.delay().position()), series.delay());
            }
        }
        Escalation step = plan.escalations().steps().get(escalations++);
        begin(plan.escalations().series(step, version, List.copyOf(live.values()), plan.counts(), seed));
    }

    void observe(UnitKey key, @Nullable Board board, UnitReading read) {
        Control control = controls.get(key.subject());
        UnitReading reading =
                board == null || fastDispatch.equals(control) ? read : withDrifts(control, board.id(), read);
        String pinned = key.board();
        Optional<Mixes> mixed =
                mixes.stream().filter(it -> it.owns(key.subject())).findFirst();
        if (mixed.isPresent()) {
            mixed.get()
                    .observe(key.subject(), reading.tally())
                    .filter(it -> board != null)
                    .ifPresent(it -> isolated(it, Objects.requireNonNull(board).id()));
        } else if (pinned == null) {
            point(key.subject())
                    .ifPresent(point -> measured(
                            point,
                            key,
                            measurements.of(
                                    point,
                                    seriesFindings(point.lane()).control().table(),
                                    board,
                                    reading)));
        } else if (Explanations.owns(key.subject())) {
            explanations.observe(key.subject(), pinned, reading);
        } else if (control == null) {
            point(key.subject()).ifPresent(point -> confirmations.checked(point, pinned, reading));
        } else {
            unrunGuards.remove(control);
            confirmations.baselineGrew(control.record(pinned, reading));
            explanations.baselineGrew();
            if (control.table() != null
                    && control.total().failures() > 0) { // Halving would chase the test's own failures.
                mixes.forEach(Mixes::stop);
            }
        }
    }

    private UnitReading withDrifts(@Nullable Control control, String board, UnitReading reading) {
        if (control != null && control.delays().isEmpty()) {
            outputs.learn(board, reading.runs());
        }
        return outputs.judge(board, reading);
    }

    UndelayedOutputs.Comparison comparison() {
        return outputs.comparison();
    }

    private void isolated(Mixes.Isolated failing, String board) {
        NamedDelay delay = failing.delays().get(0);
        if (failing.delays().size() > 1) {
            stages.addUntraced(failing.delays());
            return;
        }
        point(Series.of(version, delay.times(0), null, null, plan.counts())
                        .as(Delays.LIVE)
                        .id(delay.count()))
                .ifPresent(point -> confirmations.insistOn(point, board, Set.of(failing.symptom())));
    }

    private void measured(Point point, UnitKey key, Measurement measurement) {
        Lane lane = point.lane();
        retries.remove(point);
        pending -= lane.pending();
        withoutLook -= lane.withoutLook();
        lane.record(point.index(), measurement);
        pending += lane.pending();
        withoutLook += lane.withoutLook();

        if (measurement.validOn() != null) {
            valid++;
        } else if (key.number() == FIRST && !measurement.dead() && blamesBoard(measurement.board())) {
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

    void stop(String reason) {
        stages.clear();
        skipRest(reason);
    }

    /** Runs no further point, but confirms the hits so far. */
    void outOfBudget() {
        retries.clear();
        stop("out of budget");
        bySeries.values().stream().filter(it -> !it.screened()).forEach(confirmations::screenAll);
        confirmations.proceed();
    }

    private void skipRest(String reason) {
        mixes.forEach(Mixes::stop);
        bySeries.values().forEach(it -> it.lane().skipFrom(0, reason));
        pending = 0;
        withoutLook = 0;
    }

    boolean knows(String subject) {
        return controls.containsKey(subject)
                || Explanations.owns(subject)
                || point(subject).isPresent();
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
                Iterators.transform(retries.iterator(), it -> planned(it, RETRY)),
                Iterators.transform(
                        Iterators.concat(mixes.stream().map(Mixes::next).iterator()),
                        it -> new PinnedUnits.Planned(
                                new UnitKey(it.subject(), arch, FIRST, null),
                                baseline.table(),
                                it.delays(),
                                it.runs(),
                                true)),
                Iterators.transform(
                        Iterators.concat(backlogs.stream().map(PointOrder::next).iterator()),
                        it -> planned(it, secondLooks ? SECOND_LOOK : FIRST)));
    }

    private PinnedUnits.Planned planned(Point point, int number) {
        HookTable table = seriesFindings(point.lane()).control().table();
        int runs = plan.trial().runs();
        return new PinnedUnits.Planned(
                new UnitKey(point.id(), arch, number, null),
                table,
                point.delays(),
                table == null ? runs : number == SECOND_LOOK ? runs - 1 : 1,
                true);
    }

    /** The healthy boards, or all of them if none is healthy. */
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
        return stageIsMeasured() && !stages.hasNext();
    }

    private boolean stageIsMeasured() {
        return backlogs.stream().allMatch(PointOrder::isEmpty)
                && retries.isEmpty()
                && mixes.stream().allMatch(Mixes::isDone);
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
        ControlResult.Kind kind = control.equals(compiledBaseline) || control.table() != null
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
                boardBaseline.trouble(),
                control.table() == null ? Delays.COMPILED : Delays.LIVE);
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

    Control compiledBaseline() {
        return compiledBaseline;
    }

    Stages stages() {
        return stages;
    }

    Explanations explanations() {
        return explanations;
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

    /** In points. One that has had its first look counts for the share of its runs that it lacks. */
    long workLeft() {
        long looked = pending - withoutLook;
        return pending - looked / plan.trial().runs();
    }

    boolean anyValid() {
        return valid > 0;
    }
}
