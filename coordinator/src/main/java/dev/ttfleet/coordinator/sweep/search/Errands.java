package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.plan.NamedDelay;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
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

/** The units that one grid wants on particular boards in one round: baselines, controls and checks. Changes nothing. */
final class Errands {
    /** How many boards run the control under fast dispatch. */
    private static final int FAST_BOARDS = 4;

    private final Grid grid;
    private final List<String> boards;
    private final Set<String> present;
    private final Map<String, Errand> controls = new LinkedHashMap<>();
    private final List<Errand> checks = new ArrayList<>();
    /**
     * One unit to run.
     *
     * @param vital whether the sweep must not end without it; a board that ran no point needs no baseline
     */
    record Errand(UnitKey key, List<NamedDelay> delays, int runs, boolean vital) {}

    /**
     * Works them out.
     *
     * @param boards the ids of those of the grid's architecture that the job can count on now
     */
    Errands(Grid grid, List<String> boards, SweepPlan plan) {
        this.grid = grid;
        this.boards = boards;
        this.present = new HashSet<>(boards);
        boolean anyFailed = grid.baseline().total().failures() > 0;
        for (String board : boards) {
            Bench bench = grid.baseline().peek(board);
            if (bench.tally().runs() == 0) {
                ask(bench, plan.trial().runs(), grid.baseline().benches().isEmpty());
            } else if (anyFailed) {
                ask(bench, bench.shortfall(), false);
            }
        }
        for (Bench bench : grid.court().busy()) {
            if (checks.size() < Docket.AT_ONCE * boards.size()) {
                serve(bench, plan);
            }
        }
        for (Case witness : grid.court().witnesses()) {
            if (checks.size() < Docket.AT_ONCE * boards.size()) {
                elsewhere(witness);
            }
        }
        grid.unrunGuards().stream().limit(boards.size()).forEach(guard -> runOnce(guard, plan));
        if (plan.fastDispatchControl()) {
            boards.stream().limit(FAST_BOARDS).forEach(this::compareDispatch);
        }
    }

    List<Errand> all() {
        return Stream.of(controls.values(), checks).flatMap(Collection::stream).toList();
    }

    private void serve(Bench bench, SweepPlan plan) {
        Docket docket = grid.court().docket(bench);
        if (!present.contains(bench.board()) || bench.givenUp()) {
            docket.foremost().forEach(this::elsewhere);
            return;
        }
        for (Case active : docket.active) {
            run(active, active.peek(bench));
        }
        boolean topUp = !docket.waiting.isEmpty() || bench.units() > 0;
        if (!docket.waiting.isEmpty() || !docket.unscreened.isEmpty()) {
            ask(bench, topUp ? bench.shortfall() : plan.trial().runs(), true);
        }
    }

    /** Goes on with a check that has begun on another board, or begins one, on a healthy board if there is one. */
    private void elsewhere(Case travelling) {
        Control control = travelling.home().control();
        int start = Math.floorMod(travelling.point().id().hashCode(), boards.size());
        IntStream.range(0, boards.size())
                .mapToObj(step -> travelling.peek(control.peek(boards.get((start + step) % boards.size()))))
                .filter(check -> !check.decided() && !check.bench().givenUp())
                .min(Comparator.comparing((Check check) -> check.units() == 0)
                        .thenComparing(check -> control.isSick(check.bench()))
                        .thenComparing(Check::ranClean))
                .ifPresent(check -> run(travelling, check));
    }

    private void run(Case checked, Check check) {
        ask(check.bench(), check.baselineRunsWanted(), true);
        if (check.runsDue() > 0) {
            var key = new UnitKey(
                    checked.point().id(),
                    grid.arch(),
                    check.units(),
                    check.bench().board());
            checks.add(new Errand(key, checked.point().delays(), check.runsDue(), true));
        }
    }

    private void runOnce(Control guard, SweepPlan plan) {
        ask(
                guard.peek(boards.get(Math.floorMod(guard.name().hashCode(), boards.size()))),
                plan.trial().runs(),
                true);
    }

    private void compareDispatch(String board) {
        for (Control control : List.of(grid.fastDispatch(), grid.baseline())) {
            Bench bench = control.peek(board);
            ask(bench, bench.shortfall(), true);
        }
    }

    private void ask(Bench bench, int runs, boolean vital) {
        if (runs > 0 && !bench.givenUp()) {
            var key = new UnitKey(bench.control().name(), grid.arch(), bench.units(), bench.board());
            controls.merge(
                    key.text(),
                    new Errand(key, bench.control().delays(), runs, vital),
                    (one, other) -> new Errand(
                            key, one.delays(), Math.max(one.runs(), other.runs()), one.vital() || other.vital()));
        }
    }
}
