package dev.ttfleet.agent.log;

import dev.ttfleet.common.link.LogId;

/** Where logs are written. */
public interface Logs {
    Log open(LogId id);

    /** What its logs hide. */
    default Secrets secrets() {
        return new Secrets();
    }
}
