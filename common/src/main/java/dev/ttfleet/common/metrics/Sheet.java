package dev.ttfleet.common.metrics;

import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Series that are written anew for each scrape, so that what is gone leaves none behind. They go straight into
 * Prometheus's text format, since registering a large fleet's thousands of meters for one reading is slow.
 */
public final class Sheet {
    private final Map<String, StringBuilder> families = new TreeMap<>();

    /** An unknown value makes no series. */
    public void gauge(String name, String help, Tags labels, @Nullable Number value) {
        if (value != null) {
            write(name, "gauge", help, labels, value.doubleValue());
        }
    }

    /** Its name gets {@code _total}. */
    public void counter(String name, String help, Tags labels, double value) {
        write(name + "_total", "counter", help, labels, value);
    }

    private void write(String name, String type, String help, Tags labels, double value) {
        StringBuilder lines = families.computeIfAbsent(
                name,
                it -> new StringBuilder("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n".formatted(it, escaped(help), type)));
        lines.append(name);
        char before = '{';
        for (Tag label : labels) {
            lines.append(before).append(label.getKey()).append("=\"");
            lines.append(escaped(label.getValue()).replace("\"", "\\\"")).append('"');
            before = ',';
        }
        lines.append(before == '{' ? " " : "} ");
        lines.append(Double.isInfinite(value) ? (value > 0 ? "+Inf" : "-Inf") : Double.toString(value));
        lines.append('\n');
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("\n", "\\n");
    }

    public String text() {
        return String.join("", families.values());
    }

    public static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
