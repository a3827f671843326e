package dev.ttfleet.agent.host;

/**
 * Who an agent is; see {@link dev.ttfleet.common.link.SyncRequest}.
 *
 * @param agent made once for a data folder
 * @param incarnation rises with each start
 */
public record AgentIdentity(String host, String agent, long incarnation) {}
