package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.List;
import java.util.function.Function;

/** Draws lanes as rows of characters under a ruler of counts, so that a window's shape shows at a glance. */
final class CountMap {
    static final String LEGEND =
            "In the maps a dot is a clean count, a digit is the failure rate in tenths, F always fails, H hung, x is invalid, s was skipped and ? has not run.";

    private final List<Integer> counts;
    private final int step;

    CountMap(List<Integer> counts) {
        this.counts = counts;
        this.step = LaneSnapshot.binSize(counts.size());
    }

    String draw(List<LaneSnapshot> lanes, Function<LaneSnapshot, String> label) {
        var text = new StringBuilder(ruler());

        for (LaneSnapshot lane : lanes) {
            text.append('\n');
            for (int index : lane.worstOfEachBin()) {
                text.append(symbol(lane.measurements().get(index)));
            }
            text.append("  ").append(label.apply(lane).replaceAll("\\R", " "));
        }
        return text.toString();
    }

    /** Each number starts above its own count. */
    private String ruler() {
        var ruler = new StringBuilder();
        for (int column = 0; column * step < counts.size(); column += column == 0 ? 9 : 10) {
            ruler.append(" ".repeat(column - ruler.length())).append(counts.get(column * step));
        }
        return ruler.toString();
    }

    private static char symbol(Measurement measurement) {
        Tally tally = measurement.tally();
        return switch (measurement.status()) {
            case PENDING -> '?';
            case SKIPPED -> 's';
            case INVALID -> 'x';
            case DONE -> {
                if (tally.hangs() > 0) {
                    yield 'H';
                }
                if (tally.failures() == 0 || tally.failures() == tally.runs()) {
                    yield tally.failures() == 0 ? '.' : 'F';
                }
                yield Character.forDigit(Math.max(1, 10 * tally.failures() / tally.runs()), 10);
            }
        };
    }
}
