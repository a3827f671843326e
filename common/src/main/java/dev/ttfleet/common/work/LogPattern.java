package dev.ttfleet.common.work;

/** A regular expression, found within one line of output, and what such a line means. */
public record LogPattern(Meaning meaning, String regex) {
    public enum Meaning {
        MISMATCH,
        NAN,
        HANG,
        SKIP,
        COMPILE_ERROR,
        /** The board was unusable before the test had a chance. */
        BOARD_FAULT,
        /** The host lacks something: hugepages, a compiler, memory, disk. */
        HOST_FAULT,
        /** The test waits for a board that another process holds. */
        CONTENTION,
        /** The test made a command queue, so it is not in slow dispatch. */
        COMMAND_QUEUE
    }
}
