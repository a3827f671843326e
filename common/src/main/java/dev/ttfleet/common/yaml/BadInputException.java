package dev.ttfleet.common.yaml;

/** The user's input is at fault. The message says what is wrong, where, and how to mend it; commands exit with 2. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadInputException(String message) {
        super(message);
    }
}
