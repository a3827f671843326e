package dev.ttfleet.coordinator.scale;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What one size of {@link LargeJob} measured. Standard error gets each figure as it comes. */
final class Figures {
    static final Reach FLAT = new Reach("Within 1.25x of a tenth's", (tenth, full) -> full < 1.25 * tenth);
    static final Reach STEADY = new Reach("Within 1.25x of the earlier", (tenth, full) -> full < 1.25);
    static final Reach QUICK = new Reach("Under 500 ms", (tenth, full) -> full < 500);
    static final Reach SOON = new Reach("Under 10 s", (tenth, full) -> full < 10);

    private final long points;
    private final List<Figure> all = new ArrayList<>();

    /** A target, judged on the values at a tenth and at full size. */
    record Reach(String text, BiPredicate<Double, Double> holds) {}

    record Figure(
            String measure,
            String text,
            double value,
            @Nullable Reach reach) {}

    Figures(long points) {
        this.points = points;
    }

    List<Figure> all() {
        return all;
    }

    void judge(String measure, String format, double value, Reach reach) {
        keep(new Figure(measure, String.format(Locale.ROOT, format, value), value, reach));
    }

    void compare(String measure, double earlierMicros, double laterMicros) {
        keep(new Figure(
                measure,
                String.format(Locale.ROOT, "%.0f µs; %.0f µs", earlierMicros, laterMicros),
                laterMicros / earlierMicros,
                STEADY));
    }

    void routes(String measure, Latencies latencies, List<String> paths) {
        keep(new Figure(measure + ": median; slowest", latencies.describe(paths), latencies.slowest(paths), QUICK));
        paths.stream()
                .filter(path -> latencies.slowest(List.of(path)) >= 100)
                .forEach(path -> System.err.println(
                        "Slow at " + points + " points: " + path + ": " + latencies.describe(List.of(path))));
    }

    void note(String measure, String format, Object... values) {
        keep(new Figure(measure, String.format(Locale.ROOT, format, values), 0, null));
    }

    private void keep(Figure figure) {
        all.add(figure);
        System.err.println("At " + points + " points: " + figure.measure() + ": " + figure.text());
    }
}
