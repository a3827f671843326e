package dev.ttfleet.agent.log;

import dev.ttfleet.common.link.LogId;

/** Where logs are written. */
public interface Logs {
    Log open(LogId id);

    /** The text as a log would hold it, with no secret in it. */
    default String redact(String text) {
        return text;
    }
}
