package dev.ttfleet.coordinator.bisect.pins;

/** How the outer code for a commit was arrived at. In the order in which they are tried. */
public enum BuildStrategy {
    /** The commit is the job's own repository's, and has no outer code. */
    AS_IS,
    PARENT,
    UPLIFT,
    /** A cached patch that was made for this commit. */
    COMMIT_PATCH,
    NEIGHBOUR_PATCH,
    /** A cached patch that was made for the same errors. */
    ERROR_PATCH,
    UPLIFT_CHANGES,
    HAND_PATCH,
    FIXER,
    /** Taken from another commit, to compare the two. */
    HELD_FIXED
}
