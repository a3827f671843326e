package dev.ttfleet.coordinator.matrix;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of one cell, both counted from 0. Its unit's key is {@code cell-1.run-1}, with {@code @BOARD} if it is pinned. */
record CellRun(int cell, int run) {
    private static final Pattern KEY = Pattern.compile("cell-(\\d+)\\.run-(\\d+)(@.+)?");

    static CellRun of(String key) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            throw new IllegalArgumentException("not a matrix's unit: " + key);
        }
        return new CellRun(Integer.parseInt(parts.group(1)) - 1, Integer.parseInt(parts.group(2)) - 1);
    }

    static String boardOf(String key) {
        return key.substring(key.indexOf('@') + 1);
    }

    String key() {
        return Cell.id(cell) + ".run-" + (run + 1);
    }

    String key(String board) {
        return key() + "@" + board;
    }
}
