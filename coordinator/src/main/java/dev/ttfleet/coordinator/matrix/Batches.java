package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** With nothing to compare, each cell's runs go out in batches to any board. */
final class Batches implements RunOrder {
    private static final int SIZE = 10;

    private final MatrixPlan plan;
    private final CellTallies tallies;
    private final CrossChecks secondOpinions;
    private final int cells;
    private final int batches;
    /** By batch, then by cell, so that a report made early covers every cell. */
    private final BitSet finished = new BitSet();
    /** For a batch that was cut short, the run at which it goes on. */
    private final Map<Integer, Integer> resumeAt = new HashMap<>();

    private int firstOpen;

    Batches(MatrixPlan plan, CellTallies tallies) {
        this.plan = plan;
        this.tallies = tallies;
        this.secondOpinions = new CrossChecks(plan, tallies);
        this.cells = plan.cells().size();
        this.batches = cells * ((plan.trial().runs() + SIZE - 1) / SIZE);
    }

    @Override
    public void observe(Observation observation) {
        tallies.hosts().hear(observation);
        if (CrossChecks.isOne(observation.key())) {
            secondOpinions.observe(observation);
            return;
        }
        CellRun first = CellRun.of(observation.key());
        int batch = first.run() / SIZE * cells + first.cell();
        List<Run> runs = observation.result().runs();
        int next = first.run() + runs.size();
        // A skip or a compile error in a batch's very first run would only repeat.
        boolean cutShort = observation.result().outcome() == Outcome.COMPLETED
                && !runs.isEmpty()
                && (runs.get(runs.size() - 1).verdict() == Verdict.HANG || next % SIZE != 1)
                && next < end(batch);
        int planned = cutShort ? runs.size() : end(batch) - first.run();
        tallies.add(first, planned, observation);
        secondOpinions.note(first, planned, observation);
        if (cutShort) {
            resumeAt.put(batch, next);
        } else {
            resumeAt.remove(batch);
            finished.set(batch);
            firstOpen = finished.nextClearBit(firstOpen);
        }
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        Needs needs = secondOpinions.needs(situation);
        Stream<Unit> firstTries = Stream.iterate(
                        firstOpen, batch -> batch < batches, batch -> finished.nextClearBit(batch + 1))
                .map(batch -> {
                    var first = new CellRun(batch % cells, resumeAt.getOrDefault(batch, batch / cells * SIZE));
                    return plan.unit(first.key(), first.cell(), end(batch) - first.run(), needs);
                });
        return Stream.concat(secondOpinions.wanted(situation).stream(), firstTries)
                .iterator();
    }

    private int end(int batch) {
        return Math.min(plan.trial().runs(), (batch / cells + 1) * SIZE);
    }

    @Override
    public boolean stillWants(String key) {
        return true;
    }

    @Override
    public boolean done(Situation situation) {
        return firstOpen >= batches && secondOpinions.wanted(situation).isEmpty();
    }
}
