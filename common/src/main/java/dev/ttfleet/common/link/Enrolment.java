package dev.ttfleet.common.link;

/**
 * An agent's request to join. The private key never leaves the agent.
 *
 * @param protocol the agent's {@link Protocol#VERSION}
 * @param publicKey in PEM form
 */
public record Enrolment(int protocol, String host, String publicKey) {}
