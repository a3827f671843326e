package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row of cells for each lane. In a large sweep a cell stands for a bin of counts, and the worst lanes take the rows. */
final class HeatMap {
    static final Comparator<LaneSnapshot> WORST_FIRST = Comparator.comparing(
                    (LaneSnapshot it) -> it.findings().isEmpty())
            .thenComparing(it -> !it.failed())
            .thenComparing(LaneSnapshot::dead);

    private static final int MOST_CELLS = 50_000;
    private static final int MOST_ROWS = 2_000;

    private final SweepSnapshot sweep;
    private final Set<Finding> listed = Collections.newSetFromMap(new IdentityHashMap<>());
    private final boolean binned;
    /** Few points differ in more than their id, so each cell is a number in this list. */
    private final Map<Measurement, Integer> samples = new LinkedHashMap<>();

    /** A lane, and how many points come before it in the report. */
    private record Row(LaneSnapshot lane, long after) {}

    /** Draws the map on which the reader will look for these findings. */
    HeatMap(SweepSnapshot sweep, List<Finding> findings) {
        this.sweep = sweep;
        this.binned = sweep.points() > MOST_CELLS;
        listed.addAll(findings);
    }

    record Cells(boolean severalArchs, List<CellRow> rows, List<JsonRows.MeasurementRow> samples) {}

    /** Only a row whose cells are bins has {@code from}, {@code to} and {@code done}. */
    record CellRow(
            String series,
            @JsonUnwrapped JsonRows.Axes axes,
            long after,
            int points,
            int step,
            List<Integer> counts,
            List<Integer> cells,
            @Nullable List<Integer> from,
            @Nullable List<Integer> to,
            @Nullable List<Integer> done) {}

    Cells cells() {
        List<CellRow> rows = rows().stream().map(this::cellsOf).toList();
        return new Cells(
                sweep.severalArchs(),
                rows,
                samples.keySet().stream().map(JsonRows.MeasurementRow::of).toList());
    }

    private List<Row> rows() {
        var all = new ArrayList<Row>();
        long after = 0;
        for (LaneSnapshot lane : sweep.lanes()) {
            all.add(new Row(lane, after));
            after += lane.measurements().size();
        }
        all.sort(Comparator.comparing(Row::lane, WORST_FIRST));
        var kept = new ArrayList<Row>();
        int cells = 0;
        for (Row row : all.subList(0, Math.min(all.size(), MOST_ROWS))) {
            cells += (row.lane().measurements().size() - 1) / step(row.lane()) + 1;
            if (cells > MOST_CELLS) {
                break;
            }
            kept.add(row);
        }
        kept.sort(Comparator.comparingLong(Row::after));
        return kept;
    }

    private int step(LaneSnapshot lane) {
        return binned ? LaneSnapshot.binSize(lane.measurements().size()) : 1;
    }

    private CellRow cellsOf(Row row) {
        LaneSnapshot lane = row.lane();
        List<Integer> counts = lane.series().counts();
        int step = step(lane);
        int[] shown = step == 1 ? IntStream.range(0, counts.size()).toArray() : binsOf(lane, step);
        Function<IntUnaryOperator, List<Integer>> each =
                number -> IntStream.range(0, shown.length).map(number).boxed().toList();
        return new CellRow(
                lane.series().name(),
                JsonRows.Axes.of(lane.series(), lane.arch()),
                row.after(),
                counts.size(),
                step,
                each.apply(cell -> counts.get(shown[cell])),
                each.apply(cell -> samples.computeIfAbsent(
                        lane.measurements().get(shown[cell]).withoutCacheLine(), it -> samples.size())),
                step == 1 ? null : each.apply(cell -> counts.get(cell * step)),
                step == 1 ? null : each.apply(cell -> counts.get(Math.min(counts.size(), (cell + 1) * step) - 1)),
                step == 1 ? null : IntStream.of(lane.doneInEachBin()).boxed().toList());
    }

    /** The index of the point that stands for each bin: its worst confirmed one, or else its worst. */
    private int[] binsOf(LaneSnapshot lane, int step) {
        List<Measurement> measured = lane.measurements();
        int[] shown = lane.worstOfEachBin();
        var confirmed = new BitSet();
        lane.findings().stream()
                .filter(listed::contains)
                .flatMap(it -> it.counts().stream())
                .forEach(count -> {
                    int index = Collections.binarySearch(lane.series().counts(), count);
                    int bin = index / step;
                    if (!confirmed.get(bin)
                            || measured.get(index).severity()
                                    > measured.get(shown[bin]).severity()) {
                        shown[bin] = index;
                    }
                    confirmed.set(bin);
                });
        return shown;
    }
}
