package dev.ttfleet.common.metrics;

import dev.ttfleet.common.link.BoardReading;
import io.micrometer.core.instrument.Tags;

/** The series of one board's reading. */
public final class BoardSeries {
    private BoardSeries() {}

    public static void write(Sheet sheet, String prefix, Tags labels, BoardReading reading) {
        BoardReading.Wear wear = reading.wear();
        Integer clock = reading.clockMhz();
        String resets = "Resets of the board, for its own sake or its group's";
        sheet.counter(prefix + "_busy_seconds", "Time that the board ran units", labels, Sheet.seconds(reading.busy()));
        sheet.counter(
                prefix + "_reset_seconds",
                "Time that the board spent in resets",
                labels,
                Sheet.seconds(reading.resetting()));
        sheet.counter(prefix + "_hangs", "Units that hung on the board", labels, (double) wear.hangs());
        sheet.counter(prefix + "_resets", resets, labels.and("outcome", "ok"), (double)
                (wear.resets() - wear.failedResets()));
        sheet.counter(prefix + "_resets", resets, labels.and("outcome", "failed"), (double) wear.failedResets());
        sheet.gauge(
                prefix + "_temperature_celsius",
                "Temperature of the board's hottest chip",
                labels,
                reading.temperature());
        if (clock != null) {
            sheet.gauge(prefix + "_clock_hertz", "AI clock of the board's slowest chip", labels, clock * 1e6);
        }
    }
}
