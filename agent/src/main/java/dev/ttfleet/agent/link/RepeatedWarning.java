package dev.ttfleet.agent.link;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a lasting trouble when it begins or changes, and not at each retry. One thread calls. */
final class RepeatedWarning {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);

    private @Nullable String last;

    void say(String trouble) {
        if (!trouble.equals(last)) {
            LOG.warn("{}", trouble);
        }
        last = trouble;
    }

    /** Ends the trouble, and says whether there was any. */
    boolean clear() {
        boolean troubled = last != null;
        last = null;
        return troubled;
    }
}
