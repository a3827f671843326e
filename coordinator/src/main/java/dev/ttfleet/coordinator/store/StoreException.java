package dev.ttfleet.coordinator.store;

/** The database could not be read or written. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StoreException(String message) {
        super(message);
    }

    StoreException(String message, Exception cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
