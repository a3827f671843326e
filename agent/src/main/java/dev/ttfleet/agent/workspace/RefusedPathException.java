package dev.ttfleet.agent.workspace;

import java.io.IOException;

/** A unit names a file or folder that no host may let it use. */
public final class RefusedPathException extends IOException {
    private static final long serialVersionUID = 1L;

    RefusedPathException(String message) {
        super(message);
    }
}
