package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.coordinator.sweep.odds.Tally;
import java.util.List;
import java.util.function.Function;

/** Draws lanes as rows of characters under a ruler of counts, so that a window's shape shows at a glance. */
final class CountMap {
    static final String LEGEND =
            "In the maps a dot is a clean count, a digit is the failure rate in tenths, F always fails, H hung, x is invalid, s was skipped and ? has not run.";

    private static final int WIDEST = 100;
    /** Where one character stands for several counts, it shows the one that comes last here. */
    private static final String BY_INTEREST = ".s?x123456789FH";

    private final List<Integer> counts;
    private final int step;

    CountMap(List<Integer> counts) {
        this.counts = counts;
        this.step = (counts.size() + WIDEST - 1) / WIDEST;
    }

    String draw(List<LaneView> lanes, Function<LaneView, String> label) {
        var text = new StringBuilder(ruler());
        int width = (counts.size() + step - 1) / step;
        for (LaneView lane : lanes) {
            text.append('\n');
            for (int column = 0; column < width; column++) {
                List<Measurement> covered =
                        lane.measurements().subList(column * step, Math.min(counts.size(), (column + 1) * step));
                text.append(BY_INTEREST.charAt(covered.stream()
                        .mapToInt(it -> BY_INTEREST.indexOf(symbol(it)))
                        .max()
                        .orElseThrow()));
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
