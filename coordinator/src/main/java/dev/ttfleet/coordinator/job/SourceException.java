package dev.ttfleet.coordinator.job;

/** A repository, a ref or a tree on the hosts could not be read. The message is fit to show to the user. */
public final class SourceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SourceException(String message) {
        super(message);
    }
}
