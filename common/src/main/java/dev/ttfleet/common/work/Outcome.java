package dev.ttfleet.common.work;

/** How an attempt ended. */
public enum Outcome {
    /** The runs are evidence. They stop early at a hang, a skip or a compile error. For a build: it worked. */
    COMPLETED,
    /** It ran, but says nothing about the test: {@code setup} or {@code prepare} failed, or dispatch was wrong. */
    INVALID,
    /** The build command failed or ran out of time. */
    BUILD_FAILED,
    /** The scheduler ran out of hosts or retries. Agents never report this. */
    UNTESTABLE,
    /** This host could not run it, the checkout included; another may. */
    HOST_FAULT,
    /** The board was at fault, or the run is void for a reason that is not the test's. It runs again. */
    BOARD_FAULT,
    /** The agent died while it ran. It runs again, a few times. */
    LOST,
    /** Handed back unstarted, or stopped on request. Nobody is at fault. */
    RETURNED;

    /** Whether this settles a unit. Planners see no other outcomes. */
    public boolean settles() {
        return this == COMPLETED || this == INVALID || this == BUILD_FAILED || this == UNTESTABLE;
    }
}
