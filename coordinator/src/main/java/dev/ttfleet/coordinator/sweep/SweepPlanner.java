package dev.ttfleet.coordinator.sweep;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Budget;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.Actor;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Hit;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.report.SweepReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a sweep: a baseline on every board, every point once, and fresh runs for whatever looks different. */
public final class SweepPlanner implements Planner {
    private static final int MOST_HEADLINES = 50;

    private final SweepPlan plan;
    private final SweepState state;
    private final Trial trial;
    private final Budget budget;

    /** By identity, as two versions may have equal tables in unlike files. */
    private final IdentityHashMap<HookTable, List<Edit>> liveEdits = new IdentityHashMap<>();
    /** The architectures that had work left and no board in the last round. */
    private List<String> stranded = List.of();

    private boolean hasNoBoard;

    public SweepPlanner(SweepPlan plan, long seed) {
        this(plan, seed, null);
    }

    /** With a {@code hit}, it sweeps that one's site alone and checks the hit whatever the points show. */
    SweepPlanner(SweepPlan plan, long seed, @Nullable Hit hit) {
        this.plan = plan;
        this.budget = new Budget(plan.budget());
        this.state = new SweepState(plan, seed, hit);
        this.trial = plan.trial().withCapture(new Capture(Map.of(), true, false, Products.NONE));
    }

    @Override
    public void observe(Observation observation) {
        state.observe(observation);
    }

    boolean isOutOfBudget() {
        return budget.isSpent();
    }

    @Override
    public List<Lookup> lookups() {
        return budget.lookups();
    }

    @Override
    public void learn(String key, String answer) {
        if (budget.endsWith(key)) {
            state.endBudget();
        }
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        if (state.buildFailure().isPresent()) {
            return Collections.emptyIterator();
        }
        var offered = new HashSet<String>();
        Set<String> underWay = situation.underWay();
        Predicate<PinnedUnits.Planned> fresh = it -> {
            String key = it.key().text();
            return !underWay.contains(key) && offered.add(key);
        };
        var pinned = new ArrayList<Iterator<Unit>>();
        var points = new ArrayList<Iterator<Unit>>();
        var shares = new ArrayList<Integer>();
        situation.boardsByArch().forEach((arch, boards) -> {
            for (Grid grid : state.gridsOf(arch)) {
                var onBoards = new PinnedUnits(grid, boards, plan, state.stopped());
                List<String> fit = grid.fitAmong(boards).stream()
                        .filter(it -> !onBoards.explaining().contains(it))
                        .toList();
                Needs needs = fit.size() == situation.boards().size()
                        ? plan.needs()
                        : plan.needs().among(fit);
                pinned.add(onBoards.all().stream()
                        .filter(fresh)
                        .map(it -> unit(grid, it, needs))
                        .iterator());
                points.add(Streams.stream(
                                state.stopped() || state.outOfBudget() || fit.isEmpty()
                                        ? Collections.<PinnedUnits.Planned>emptyIterator()
                                        : grid.nextPoints())
                        .filter(fresh)
                        .map(it -> unit(grid, it, needs))
                        .iterator());
                shares.add(boards.size());
            }
        });
        return Iterators.concat(Iterators.concat(pinned.iterator()), inTurns(points, shares));
    }

    /** Takes from each part its share in turn, until all are used up. */
    private static Iterator<Unit> inTurns(List<Iterator<Unit>> parts, List<Integer> shares) {
        return Iterators.concat(IntStream.iterate(
                        0, turn -> parts.stream().anyMatch(Iterator::hasNext), turn -> (turn + 1) % parts.size())
                .mapToObj(turn -> Iterators.limit(parts.get(turn), shares.get(turn)))
                .iterator());
    }

    private Unit unit(Grid grid, PinnedUnits.Planned planned, Needs unpinned) {
        UnitKey key = planned.key();
        String board = key.board();
        Needs needs = board == null ? unpinned : plan.needs().on(board);
        HookTable table = planned.table();
        if (table != null) {
            List<Edit> edits = liveEdits.computeIfAbsent(
                    table, it -> Injection.edits((AutoHooks) grid.version().hooks(), it));
            return new Unit(
                    key.text(),
                    grid.version().tree(),
                    edits,
                    plan.trial().withRuns(planned.runs()),
                    needs,
                    table.step(planned.delays()));
        }
        Trial runs = planned.runs() == trial.runs() ? trial : trial.withRuns(planned.runs());
        boolean fast = key.subject().equals(grid.fastDispatch().name());
        return new Unit(
                key.text(),
                grid.version().tree(),
                Injection.edits(grid.version().hooks(), planned.delays()),
                fast ? runs.withDispatch(Trial.Dispatch.FAST) : runs,
                needs);
    }

    /** Stopping a test in mid-run costs a reset, which is dearer than letting it finish. */
    @Override
    public boolean stillWants(String key) {
        return true;
    }

    @Override
    public List<Tree> treesToKeep() {
        return plan.versions().stream().map(SourceVersion::tree).toList();
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        if (state.buildFailure().isPresent()) {
            return state.buildFailure();
        }
        budget.note(situation);
        if (state.outOfBudget() && state.grids().isEmpty()) {
            return Optional.of(Conclusion.incomplete("The budget ran out before the first point."));
        }
        hasNoBoard = situation.boards().isEmpty();
        stranded = state.grids().stream()
                .filter(it -> !it.allMeasured() || it.confirmations().hasCandidates())
                .map(Grid::arch)
                .distinct()
                .filter(arch ->
                        situation.boards().stream().noneMatch(it -> it.arch().equals(arch)))
                .toList();
        return (state.stopped() ? !wantsVitalUnit(situation) : finished(situation))
                ? Optional.of(new SweepSummary(snapshot()).conclusion())
                : Optional.empty();
    }

    private boolean finished(Situation situation) {
        List<Grid> grids = state.grids();
        if (grids.isEmpty()
                || !grids.stream().allMatch(Grid::allMeasured)
                || !stranded.isEmpty()
                || !situation.underWay().isEmpty()) {
            return false;
        }
        return !wantsVitalUnit(situation);
    }

    private boolean wantsVitalUnit(Situation situation) {
        return situation.boardsByArch().entrySet().stream()
                .anyMatch(arch -> state.gridsOf(arch.getKey()).stream()
                        .anyMatch(grid -> new PinnedUnits(grid, arch.getValue(), plan, state.stopped())
                                .all().stream().anyMatch(PinnedUnits.Planned::vital)));
    }

    @Override
    public Progress progress() {
        long total = state.shown().stream().mapToLong(Grid::points).sum();
        long pending = state.shown().stream().mapToLong(Grid::workLeft).sum();
        List<String> findings = state.headlines().stream()
                .limit(MOST_HEADLINES)
                .map(it -> it.text(state.archs().size() > 1))
                .toList();
        return new Progress(total - pending, total, "points", stage(), findings);
    }

    @Override
    public Optional<String> awaited() {
        return stranded.isEmpty()
                ? Optional.of("a board").filter(it -> hasNoBoard)
                : Optional.of("a " + String.join(" board and a ", stranded)
                        + " board, which it began on and has not finished with");
    }

    @Override
    public Conclusion withoutAwaited(String why) {
        Conclusion sofar = new SweepSummary(snapshot()).conclusion();
        return sofar.standing() == Conclusion.Standing.FINDING
                ? new Conclusion(sofar.outcome(), sofar.standing(), sofar.message() + " " + why)
                : Conclusion.incomplete("Nothing was confirmed so far. " + why);
    }

    private String stage() {
        if (state.archs().isEmpty()) {
            return "baselines";
        }
        Optional<Grid> behind =
                state.grids().stream().filter(it -> !it.allMeasured()).findFirst();
        if (behind.isEmpty()) {
            return state.grids().stream().anyMatch(it -> it.confirmations().hasCandidates())
                    ? "confirming hits"
                    : "all points have run";
        }
        Grid grid = behind.get();
        if (grid.pending() == 0) {
            return "confirming hits";
        }
        List<Actor> actors = grid.version().hooks().actors();
        String step = grid.escalations() == 0
                ? ""
                : Json.word(plan.escalations().steps().get(grid.escalations() - 1)) + ": ";
        String where = grid.currentLane()
                .map(lane -> grid.version().hooks().actor(lane.series().delay().actor()))
                .map(actor -> actor.name() + ", " + (actors.indexOf(actor) + 1) + " of "
                        + Nouns.count(actors.size(), "actor"))
                .orElse("a first pass over all actors");
        return step
                + (grid.baseline().table() == null ? "" : "live: ")
                + where
                + (state.archs().size() > 1 ? ", on " + grid.arch() : "");
    }

    @Override
    public Report report() {
        return new SweepReport(snapshot());
    }

    private SweepSnapshot snapshot() {
        var lanes = new ArrayList<LaneSnapshot>();
        var controls = new ArrayList<ControlResult>();
        for (Grid grid : state.shown()) {
            grid.bySeries().forEach(it -> lanes.add(it.view(grid.arch())));
            controls.addAll(grid.controlViews());
        }
        return new SweepSnapshot(
                plan,
                state.boards(),
                controls,
                lanes,
                state.escalationsBegun(),
                state.stopped(),
                state.seed(),
                state.shown().stream().anyMatch(it -> it.stages().hasNext()),
                state.shown().stream()
                        .flatMap(it -> it.stages().remarks().stream())
                        .toList(),
                state.outOfBudget(),
                state.shown().stream()
                        .map(Grid::comparison)
                        .max(Comparator.naturalOrder())
                        .orElseThrow());
    }
}
