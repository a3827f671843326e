package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.FailedPoint;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One unit: some rounds of one set of hooks, on one test. It begins with the points in {@code again}. */
record Look(String key, SuiteTest test, HookSet set, List<NamedDelay> hooks, List<NamedDelay> again, int from, int to) {
    private List<NamedDelay> points(List<Integer> countOrder) {
        return Stream.concat(
                        again.stream(),
                        IntStream.range(from, to)
                                .boxed()
                                .flatMap(round ->
                                        hooks.stream().map(it -> it.times(countOrder.get(round % countOrder.size())))))
                .toList();
    }

    /** A hook that has been stopped keeps its runs, with no delay, so that a result reads the same whenever the unit was made. */
    Unit unit(SweepPlan plan, List<Integer> countOrder, AutoHooks all, boolean probes) {
        List<List<NamedDelay>> runs = points(countOrder).stream()
                .map(it -> set.isStopped(it) ? List.<NamedDelay>of() : List.of(it))
                .toList();
        return set.table == null
                ? new Unit(
                        key,
                        plan.versions().get(0).tree(),
                        Injection.edits(all, runs.get(0)),
                        test.trial(),
                        plan.needs())
                : LiveRuns.unit(plan, test, all, set.table, probes, runs);
    }

    /** Takes its result, and returns the points that failed. */
    List<FailedPoint> read(Observation observation, List<Integer> countOrder, boolean probes) {
        List<NamedDelay> points = points(countOrder);
        Board board = observation.board();
        var failed = new ArrayList<FailedPoint>();
        BiConsumer<NamedDelay, Tally> measured = (point, tally) -> {
            if (tally.hangs() > 0) {
                test.hung();
            }
            if (set.isStopped(point)) {
                set.missed(point);
                test.undelayedAfterAll(tally.runs());
            } else if (tally.failures() > 0 && board != null) {
                failed.add(new FailedPoint(point, tally, board.id(), key));
            }
        };
        int made = set.table == null
                ? readCompiled(observation, points.get(0), measured)
                : readLive(observation.result(), set.table, points, probes, measured);
        failed.forEach(set::failed);
        set.close(this, Math.max(0, made - again.size()) / hooks.size());
        test.looks += made > 0 ? 1 : 0;
        return failed;
    }

    private int readLive(
            Result result,
            HookTable table,
            List<NamedDelay> points,
            boolean probes,
            BiConsumer<NamedDelay, Tally> measured) {
        var runs = new LiveRuns(test, result);
        int made = runs.delayed().size();
        for (int index = 0; index < made; index++) {
            Tally tally = runs.tally(index, index + 1);
            if (tally.failures() == 0
                    && !table.ran(points.get(index), List.of(runs.delayed().get(index)))
                            .orElse(false)) {
                set.missed(points.get(index));
            }
            measured.accept(points.get(index), tally);
        }
        // Where a probe never passes, its hooks are at fault and not the test.
        Tally undelayed = runs.undelayed().tally();
        boolean cutShort = made < points.size() && runs.tally(0, made).hangs() == 0;
        if (cutShort && (!probes || undelayed.runs() > undelayed.failures())) {
            test.strike(made == 0 ? runs.undelayed() : UnitReading.of(result));
        }
        return made;
    }

    private int readCompiled(Observation observation, NamedDelay point, BiConsumer<NamedDelay, Tally> measured) {
        Board board = observation.board();
        UnitReading reading =
                test.outputs.judge(board == null ? "" : board.type(), UnitReading.of(observation.result()));
        test.spent(observation.result(), reading.tally().runs());
        if (reading.trouble() == null) {
            measured.accept(point, reading.tally());
        } else if (reading.trouble().startsWith(Measurement.COMPILE_ERROR)) {
            set.missed(point);
        } else {
            test.strike(reading);
            return 0;
        }
        return 1;
    }
}
