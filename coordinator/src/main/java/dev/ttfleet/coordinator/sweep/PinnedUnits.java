package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.coordinator.sweep.confirm.BoardBaseline;
import dev.ttfleet.coordinator.sweep.confirm.BoardQueue;
import dev.ttfleet.coordinator.sweep.confirm.Candidate;
import dev.ttfleet.coordinator.sweep.confirm.Check;
import dev.ttfleet.coordinator.sweep.confirm.Control;
import dev.ttfleet.coordinator.sweep.confirm.CureSearch;
import dev.ttfleet.coordinator.sweep.confirm.PlainTrial;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UndelayedOutputs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The units that one grid wants on particular boards in one round: baselines, controls, checks and explanations. Changes nothing. */
final class PinnedUnits {
    /** How many boards run the control under fast dispatch. */
    private static final int FAST_BOARDS = 4;

    private final Grid grid;
    private final List<String> boards;
    private final Set<String> present;
    private final Map<String, Planned> controls = new LinkedHashMap<>();
    private final Set<String> explaining = new HashSet<>();
    private final List<Planned> checks = new ArrayList<>();
    /**
     * One unit to run.
     *
     * @param table null if the delays are compiled
     * @param vital whether the sweep must not end without it; a board that ran no point needs no baseline
     */
    record Planned(UnitKey key, @Nullable HookTable table, List<NamedDelay> delays, int runs, boolean vital) {}

    /**
     * Works them out.
     *
     * @param boards the ids of those of the grid's architecture that the job can count on now
     * @param stopped whether the sweep has stopped at a finding, and only explains it
     */
    PinnedUnits(Grid grid, List<String> boards, SweepPlan plan, boolean stopped) {
        this.grid = grid;
        this.boards = boards;
        this.present = new HashSet<>(boards);
        grid.explanations()
                .cureSearches()
                .filter(CureSearch::sharesFindingsProcess)
                .forEach(this::tryCures);
        grid.explanations().plainTrials().forEach(this::tryPlain);
        grid.explanations().cureSearches().forEach(this::tryCures);
        if (!stopped) {
            forPoints(plan);
        }
    }

    /** The boards that explain a live finding. They take nothing else meanwhile, as each change of hooks costs a new process. */
    Set<String> explaining() {
        return explaining;
    }

    private void tryPlain(PlainTrial trial) {
        Check check = trial.checkAmong(boards);
        if (explaining.contains(check.boardBaseline().board())) {
            return;
        }
        int most = check.units() == 0 ? PlainTrial.FIRST_RUNS : Integer.MAX_VALUE;

        ask(
                check.boardBaseline(),
                check.units() == 0 ? check.boardBaseline().shortfall(Tally.NONE, most) : check.baselineRunsWanted(),
                true);
        if (check.runsDue() > 0) {
            checks.add(new Planned(
                    new UnitKey(
                            trial.subject(),
                            grid.arch(),
                            check.units(),
                            check.boardBaseline().board()),
                    null,
                    trial.delays(),
                    Math.min(most, check.runsDue()),
                    true));
        }
        explaining.add(check.boardBaseline().board());
    }

    private void tryCures(CureSearch search) {
        if (!present.contains(search.board()) || explaining.contains(search.board())) {
            return;
        }
        explaining.add(search.board());
        search.next()
                .limit(BoardQueue.AT_ONCE)
                .forEach(it -> checks.add(new Planned(
                        new UnitKey(it.subject(), grid.arch(), it.number(), search.board()),
                        search.table(),
                        it.delays(),
                        it.runs(),
                        true)));
    }

    private void forPoints(SweepPlan plan) {
        boolean anyFailed = grid.baseline().total().failures() > 0;
        for (String board : boards) {
            BoardBaseline boardBaseline = grid.baseline().peek(board);
            if (boardBaseline.tally().runs() == 0) {
                ask(
                        boardBaseline,
                        Math.max(
                                plan.trial().runs(),
                                grid.version().hooks() instanceof AutoHooks ? UndelayedOutputs.LEAST_RUNS : 1),
                        grid.baseline().boardBaselines().isEmpty());
            } else if (anyFailed) {
                ask(boardBaseline, boardBaseline.shortfall(), false);
            }
        }
        for (BoardBaseline boardBaseline : grid.confirmations().busy()) {
            if (checks.size() < BoardQueue.AT_ONCE * boards.size()) {
                serve(boardBaseline, plan);
            }
        }
        for (Candidate firstConfirmed : grid.confirmations().toTryElsewhere()) {
            if (checks.size() < BoardQueue.AT_ONCE * boards.size()) {
                elsewhere(firstConfirmed);
            }
        }
        grid.unrunGuards().stream().limit(boards.size()).forEach(guard -> runOnce(guard, plan));
        if (plan.fastDispatchControl()) {
            boards.stream().limit(FAST_BOARDS).forEach(this::compareDispatch);
        }
    }

    List<Planned> all() {
        return Stream.of(controls.values(), checks).flatMap(Collection::stream).toList();
    }

    private void serve(BoardBaseline boardBaseline, SweepPlan plan) {
        BoardQueue queue = grid.confirmations().queue(boardBaseline);
        if (!present.contains(boardBaseline.board()) || boardBaseline.givenUp()) {
            queue.foremost().forEach(this::elsewhere);
            return;
        }
        for (Candidate active : queue.active) {
            run(active, active.peek(boardBaseline));
        }
        boolean topUp = !queue.waiting.isEmpty() || boardBaseline.units() > 0;
        if (!queue.waiting.isEmpty() || !queue.unscreened.isEmpty()) {
            ask(boardBaseline, topUp ? boardBaseline.shortfall() : plan.trial().runs(), true);
        }
    }

    /** Goes on with a check that has begun on another board, or begins one, on a healthy board if there is one. */
    private void elsewhere(Candidate candidate) {
        Control control = candidate.home().control();
        int start = Math.floorMod(candidate.point().id().hashCode(), boards.size());
        IntStream.range(0, boards.size())
                .mapToObj(step -> candidate.peek(control.peek(boards.get((start + step) % boards.size()))))
                .filter(check -> !check.decided() && !check.boardBaseline().givenUp())
                .min(Comparator.comparing((Check check) -> check.units() == 0)
                        .thenComparing(check -> control.isSick(check.boardBaseline()))
                        .thenComparing(Check::ranClean))
                .ifPresent(check -> run(candidate, check));
    }

    private void run(Candidate checked, Check check) {
        ask(check.boardBaseline(), check.baselineRunsWanted(), true);
        if (check.runsDue() > 0 && !explaining.contains(check.boardBaseline().board())) {
            var key = new UnitKey(
                    checked.point().id(),
                    grid.arch(),
                    check.units(),
                    check.boardBaseline().board());
            checks.add(new Planned(
                    key,
                    check.boardBaseline().control().table(),
                    checked.point().delays(),
                    check.runsDue(),
                    true));
        }
    }

    private void runOnce(Control guard, SweepPlan plan) {
        ask(
                guard.peek(boards.get(Math.floorMod(guard.name().hashCode(), boards.size()))),
                plan.trial().runs(),
                true);
    }

    private void compareDispatch(String board) {
        for (Control control : List.of(grid.fastDispatch(), grid.compiledBaseline())) {
            BoardBaseline boardBaseline = control.peek(board);
            ask(boardBaseline, boardBaseline.shortfall(), true);
        }
    }

    private void ask(BoardBaseline boardBaseline, int runs, boolean vital) {
        if (runs > 0 && !boardBaseline.givenUp() && !explaining.contains(boardBaseline.board())) {
            var key = new UnitKey(
                    boardBaseline.control().name(), grid.arch(), boardBaseline.units(), boardBaseline.board());
            controls.merge(
                    key.text(),
                    new Planned(
                            key,
                            boardBaseline.control().table(),
                            boardBaseline.control().delays(),
                            runs,
                            vital),
                    (one, other) -> new Planned(
                            key,
                            one.table(),
                            one.delays(),
                            Math.max(one.runs(), other.runs()),
                            one.vital() || other.vital()));
        }
    }
}
