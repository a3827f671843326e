package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A row of cells for each lane. In a large sweep a cell stands for a bin of counts, and the worst lanes take the rows. */
final class HeatMap {
    static final Comparator<LaneView> WORST_FIRST = Comparator.comparing(
                    (LaneView it) -> it.findings().isEmpty())
            .thenComparing(it -> !it.failed())
            .thenComparing(LaneView::dead);

    private static final int MOST_CELLS = 50_000;
    private static final int MOST_ROWS = 2_000;

    private final SweepView sweep;
    private final Set<FindingView> listed = Collections.newSetFromMap(new IdentityHashMap<>());
    private final boolean binned;
    /** Few points differ in more than their id, so each cell is a number in this list. */
    private final Map<Measurement, Integer> samples = new LinkedHashMap<>();

    /** A lane, and how many points come before it in the report. */
    private record Row(LaneView lane, long after) {}

    /** Draws the map on which the reader will look for these findings. */
    HeatMap(SweepView sweep, List<FindingView> findings) {
        this.sweep = sweep;
        this.binned = sweep.rows() > MOST_CELLS;
        listed.addAll(findings);
    }

    void write(JsonParts parts) throws IOException {
        JsonGenerator json = parts.json();
        json.writeObjectFieldStart("heat_map");
        json.writeBooleanField("several_archs", sweep.severalArchs());
        parts.list("rows", rows(), row -> write(parts, row));
        parts.list("samples", samples.keySet(), parts::measurement);
        json.writeEndObject();
    }

    private List<Row> rows() {
        var all = new ArrayList<Row>();
        long after = 0;
        for (LaneView lane : sweep.lanes()) {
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

    private int step(LaneView lane) {
        return binned ? Strip.binSize(lane.measurements().size()) : 1;
    }

    private void write(JsonParts parts, Row row) throws IOException {
        JsonGenerator json = parts.json();
        LaneView lane = row.lane();
        List<Integer> counts = lane.series().counts();
        int step = step(lane);
        int[] shown = step == 1 ? IntStream.range(0, counts.size()).toArray() : binsOf(lane, step);
        json.writeStringField("series", lane.series().name());
        parts.axes(lane.series(), lane.arch());
        json.writeNumberField("after", row.after());
        json.writeNumberField("points", counts.size());
        json.writeNumberField("step", step);
        numbers(json, "counts", shown.length, cell -> counts.get(shown[cell]));
        numbers(
                json,
                "cells",
                shown.length,
                cell -> samples.computeIfAbsent(
                        lane.measurements().get(shown[cell]).withoutCacheLine(), it -> samples.size()));
        if (step > 1) {
            numbers(json, "from", shown.length, cell -> counts.get(cell * step));
            numbers(json, "to", shown.length, cell -> counts.get(Math.min(counts.size(), (cell + 1) * step) - 1));
            int[] done = lane.measurements().doneInEachBin();
            numbers(json, "done", done.length, cell -> done[cell]);
        }
    }

    /** The index of the point that stands for each bin: its worst confirmed one, or else its worst. */
    private int[] binsOf(LaneView lane, int step) {
        Strip strip = lane.measurements();
        int[] shown = strip.worstOfEachBin();
        var confirmed = new BitSet();
        lane.findings().stream()
                .filter(listed::contains)
                .flatMap(it -> it.confirmations().stream())
                .forEach(check -> {
                    int index = Collections.binarySearch(lane.series().counts(), check.count());
                    int bin = index / step;
                    if (!confirmed.get(bin)
                            || strip.get(index).severity()
                                    > strip.get(shown[bin]).severity()) {
                        shown[bin] = index;
                    }
                    confirmed.set(bin);
                });
        return shown;
    }

    private static void numbers(JsonGenerator json, String field, int length, IntUnaryOperator number)
            throws IOException {
        json.writeArrayFieldStart(field);
        for (int cell = 0; cell < length; cell++) {
            json.writeNumber(number.applyAsInt(cell));
        }
        json.writeEndArray();
    }
}
