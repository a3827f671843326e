package dev.ttfleet.common.http;

import java.io.IOException;

/** No answer came from the coordinator. It may have carried the request out all the same. */
public final class UnreachableException extends IOException {
    private static final long serialVersionUID = 1L;

    public UnreachableException(String message, IOException cause) {
        super(message, cause);
    }
}
