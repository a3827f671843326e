package dev.ttfleet.common.link;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures of a board that change all the time. They ride on each request and never cause one.
 *
 * @param temperature of its hottest chip, in °C
 * @param clockMhz the AI clock of its slowest chip
 * @param busy the time in units since the agent started
 * @param resetting the time in resets since the agent started
 * @param nodes its numbers under {@code /dev/tenstorrent}
 * @param lentUnder the id of the {@link Reservation} under which the agent has handed it over
 */
public record BoardReading(
        String board,
        @Nullable Double temperature,
        @Nullable Integer clockMhz,
        Wear wear,
        Duration busy,
        Duration resetting,
        List<String> pci,
        List<Integer> nodes,
        @Nullable String lentUnder) {
    /**
     * What a board has been through, for as long as its agent's data folder has known it.
     *
     * @param resets those that failed and those for another board of its group included
     */
    public record Wear(long hangs, long resets, long failedResets) {
        public static final Wear NONE = new Wear(0, 0, 0);

        public Wear plus(Wear other) {
            return new Wear(hangs + other.hangs, resets + other.resets, failedResets + other.failedResets);
        }

        public Wear afterHang() {
            return new Wear(hangs + 1, resets, failedResets);
        }

        public Wear afterReset(boolean failed) {
            return new Wear(hangs, resets + 1, failedResets + (failed ? 1 : 0));
        }
    }

    public BoardReading with(Wear other) {
        return new BoardReading(board, temperature, clockMhz, other, busy, resetting, pci, nodes, lentUnder);
    }
}
