package dev.ttfleet.coordinator.sweep;

import org.jspecify.annotations.Nullable;

/**
 * The name of a unit: {@code SUBJECT/ARCH} for a point's first measurement, and {@code SUBJECT/ARCH/NUMBER/BOARD} for
 * the later units of a point or a baseline on one board.
 *
 * @param subject a point's id, or the name of a baseline or a control
 * @param board null where any board of the architecture will do
 */
record UnitKey(
        String subject, String arch, int number, @Nullable String board) {
    static UnitKey parse(String text) {
        // A Galaxy chip's id holds a slash, which is why the board comes last.
        String[] parts = text.split("/", 4);
        return new UnitKey(
                parts[0],
                parts[1],
                parts.length > 2 ? Integer.parseInt(parts[2]) : 0,
                parts.length > 3 ? parts[3] : null);
    }

    String text() {
        String first = subject + "/" + arch;
        if (board == null) {
            return number == 0 ? first : first + "/" + number;
        }
        return first + "/" + number + "/" + board;
    }
}
