package dev.ttfleet.common.git;

import dev.ttfleet.common.text.Credentials;
import java.io.IOException;

/** Git failed or ran out of time. The message holds git's own words, with no credentials. */
public final class GitException extends IOException {
    private static final long serialVersionUID = 1L;

    GitException(String message) {
        super(Credentials.strip(message));
    }
}
