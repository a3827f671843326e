package dev.ttfleet.common.api;

/** A job is queued until its first attempt, may be paused and resumed, and ends once. */
public enum JobState {
    QUEUED,
    RUNNING,
    PAUSED,
    FINISHED,
    FAILED,
    CANCELLED;

    public boolean ended() {
        return this == FINISHED || this == FAILED || this == CANCELLED;
    }
}
