package dev.ttfleet.coordinator.job;

/** The request makes no sense in the present state, such as pausing a job that has ended. */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConflictException(String message) {
        super(message);
    }
}
