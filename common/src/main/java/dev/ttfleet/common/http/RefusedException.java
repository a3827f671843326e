package dev.ttfleet.common.http;

import java.io.IOException;

/** The coordinator answered with an error. The message is its own. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public RefusedException(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
