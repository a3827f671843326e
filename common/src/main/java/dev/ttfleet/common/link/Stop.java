package dev.ttfleet.common.link;

/** Withdraws an attempt. It is repeated while the agent holds the attempt, and may grow more urgent. */
public record Stop(String attempt, Urgency urgency) {
    public enum Urgency {
        /** Hand it back if it has not started. */
        IF_WAITING,
        /** Nobody needs it. A build dies at once; a test gets a little time to end its run, as a kill costs a reset. */
        SOON,
        NOW
    }
}
