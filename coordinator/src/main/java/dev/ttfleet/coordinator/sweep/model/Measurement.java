package dev.ttfleet.coordinator.sweep.model;

import org.jspecify.annotations.Nullable;

/**
 * A point's first valid measurement, or why it has none.
 *
 * @param reason null if it is done
 * @param cacheLine the JIT's own statistics, which show a recompile but do not prove a delay
 */
public record Measurement(
        Status status,
        Tally tally,
        @Nullable String board,
        @Nullable String reason,
        @Nullable Injection injection,
        @Nullable String cacheLine) {
    public static final Measurement PENDING =
            new Measurement(Status.PENDING, Tally.NONE, null, "not run yet", null, null);
    /** The reason of a point whose hook is compiled out. */
    public static final String DEAD = "dead";

    /** How the reason starts for a point whose kernel does not compile, link, fit or exist. */
    public static final String COMPILE_ERROR = "compile error";

    public enum Status {
        DONE,
        PENDING,
        SKIPPED,
        INVALID
    }

    /** Whether the actor's compiled code differs from the baseline's or, for a live point, whether its hook ran. */
    public enum Injection {
        VERIFIED,
        UNCHANGED,
        NOT_VERIFIED
    }

    public static Measurement skipped(String reason) {
        return new Measurement(Status.SKIPPED, Tally.NONE, null, reason, null, null);
    }

    /** Ranks the points that share a cell of a map: a hang, then failures by their rate, invalid, pending, skipped, clean. */
    public double severity() {
        return switch (status) {
            case SKIPPED -> 1;
            case PENDING -> 2;
            case INVALID -> 3;
            case DONE -> tally.failures() == 0 ? 0 : (tally.hangs() > 0 ? 5 : 3) + tally.failureRate();
        };
    }

    /** With a second look, which may be another board's. It goes down to the board that saw more failures. */
    public Measurement plus(Measurement later) {
        return later.status != Status.DONE
                ? this
                : new Measurement(
                        status,
                        tally.plus(later.tally),
                        tally.failures() > later.tally.failures() ? board : later.board,
                        null,
                        injection == Injection.VERIFIED ? injection : later.injection,
                        cacheLine);
    }

    public Measurement withoutCacheLine() {
        return new Measurement(status, tally, board, reason, injection, null);
    }

    public boolean dead() {
        return DEAD.equals(reason);
    }

    /** The board that measured it, if it is done. */
    public @Nullable String validOn() {
        return status == Status.DONE ? board : null;
    }

    public boolean compileError() {
        return reason != null && reason.startsWith(COMPILE_ERROR);
    }
}
