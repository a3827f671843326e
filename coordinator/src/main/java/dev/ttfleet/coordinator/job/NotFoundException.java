package dev.ttfleet.coordinator.job;

/** There is no such job, board or report format. */
public final class NotFoundException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotFoundException(String message) {
        super(message);
    }
}
