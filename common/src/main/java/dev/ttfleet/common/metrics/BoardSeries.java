package dev.ttfleet.common.metrics;

import dev.ttfleet.common.link.BoardReading;
import io.prometheus.metrics.model.snapshots.Labels;

/** The series of one board's reading. */
public final class BoardSeries {
    private BoardSeries() {}

    public static void write(Scrape samples, String prefix, Labels labels, BoardReading reading) {
        BoardReading.Wear wear = reading.wear();
        Integer clock = reading.clockMhz();
        String resets = "Resets of the board, for its own sake or its group's";
        samples.counter(
                prefix + "_busy_seconds", "Time that the board ran units", labels, Scrape.seconds(reading.busy()));
        samples.counter(
                prefix + "_reset_seconds",
                "Time that the board spent in resets",
                labels,
                Scrape.seconds(reading.resetting()));
        samples.counter(prefix + "_hangs", "Units that hung on the board", labels, (double) wear.hangs());
        samples.counter(prefix + "_resets", resets, labels.add("outcome", "ok"), (double)
                (wear.resets() - wear.failedResets()));
        samples.counter(prefix + "_resets", resets, labels.add("outcome", "failed"), (double) wear.failedResets());
        samples.gauge(
                prefix + "_temperature_celsius",
                "Temperature of the board's hottest chip",
                labels,
                reading.temperature());
        if (clock != null) {
            samples.gauge(prefix + "_clock_hertz", "AI clock of the board's slowest chip", labels, clock * 1e6);
        }
    }
}
