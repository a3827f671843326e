package dev.ttfleet.common.link;

import org.jspecify.annotations.Nullable;

/**
 * An agent's request to join. The private key never leaves the agent.
 *
 * @param protocol the agent's {@link Protocol#VERSION}
 * @param publicKey in PEM form
 * @param release of ttfleet, for messages
 */
public record Enrolment(
        int protocol,
        String host,
        String publicKey,
        @Nullable String release) {}
