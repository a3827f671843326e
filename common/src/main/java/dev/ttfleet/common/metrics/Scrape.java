package dev.ttfleet.common.metrics;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of one scrape. They are collected anew each time, so a board or a job that is gone leaves no series behind. */
public final class Scrape {
    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();

    /** An unknown value makes no series. */
    public void gauge(String name, String help, Labels labels, @Nullable Number value) {
        if (value != null) {
            gauges.computeIfAbsent(
                            name, it -> GaugeSnapshot.builder().name(name).help(help))
                    .dataPoint(new GaugeDataPointSnapshot(value.doubleValue(), labels, null));
        }
    }

    /** Its name gets {@code _total}. A negative value counts as zero, since it would fail the whole scrape. */
    public void counter(String name, String help, Labels labels, double value) {
        counters.computeIfAbsent(
                        name, it -> CounterSnapshot.builder().name(name).help(help))
                .dataPoint(new CounterDataPointSnapshot(Math.max(0, value), labels, null, 0));
    }

    MetricSnapshots snapshots() {
        var all = new ArrayList<MetricSnapshot>();
        gauges.values().forEach(it -> all.add(it.build()));
        counters.values().forEach(it -> all.add(it.build()));
        return new MetricSnapshots(all);
    }

    public static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
