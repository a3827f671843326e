package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UndelayedOutputs;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** One unit whose runs each have their own live delays. Its first runs have none, and are what the others are held to. */
final class LiveRuns {
    static final int UNDELAYED = UndelayedOutputs.LEAST_RUNS;

    private final UnitReading undelayed;
    private final List<Run> delayed;
    private final SuiteTest test;
    private final UndelayedOutputs outputs = new UndelayedOutputs();

    /** Reads a result, and puts it down to its test. */
    LiveRuns(SuiteTest test, Result result) {
        this.test = test;
        undelayed = UnitReading.of(undelayedPart(result));
        outputs.learn("", undelayed.runs());
        boolean valid =
                undelayed.tally().runs() == UNDELAYED && undelayed.tally().failures() == 0;
        delayed = valid
                ? result.runs().stream()
                        .skip(UNDELAYED)
                        .takeWhile(it -> Tally.of(List.of(it)).runs() == 1)
                        .toList()
                : List.of();
        test.spent(result, delayed.size());
        test.ranWithIdleHooks(undelayed);
        if (outputs.comparison() == UndelayedOutputs.Comparison.VARIES) {
            test.outputVaries();
        }
    }

    /** With {@code probes}, every hook counts its passes in the undelayed runs. */
    static Unit unit(
            SweepPlan plan,
            SuiteTest test,
            AutoHooks hooks,
            HookTable table,
            boolean probes,
            List<List<NamedDelay>> runs) {
        Step idle = table.step(List.of());
        List<Step> each = Stream.concat(
                        Collections.nCopies(UNDELAYED, probes ? table.probe() : idle).stream(),
                        runs.stream().map(table::step))
                .toList();
        return new Unit(
                "",
                plan.versions().get(0).tree(),
                Injection.edits(hooks, table),
                test.trial().withRuns(each.size()),
                plan.needs(),
                new Step(idle.address(), idle.words(), List.of(), List.of(), each));
    }

    static Result undelayedPart(Result it) {
        return new Result(
                it.outcome(),
                it.reason(),
                it.runs().stream().limit(UNDELAYED).toList(),
                it.timings(),
                it.compiled(),
                null);
    }

    UnitReading undelayed() {
        return undelayed;
    }

    /** Up to the first that gave no verdict; none unless all the undelayed ones passed. */
    List<Run> delayed() {
        return delayed;
    }

    /** Of the delayed runs from one index up to another, as far as they were made. */
    Tally tally(int from, int to) {
        List<Run> some = delayed.subList(Math.min(from, delayed.size()), Math.min(to, delayed.size()));
        return test.varies() ? Tally.of(some) : outputs.tally("", some);
    }
}
