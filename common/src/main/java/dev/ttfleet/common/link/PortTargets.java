package dev.ttfleet.common.link;

import java.time.Instant;

/**
 * What a host needs to test its ports without joining.
 *
 * @param protocol the coordinator's {@link Protocol#VERSION}
 * @param clusterHost where the coordinator's cluster and bus are reached
 * @param caller the address that the request came from
 * @param time by the coordinator's clock
 */
public record PortTargets(int protocol, String clusterHost, int clusterPort, int busPort, String caller, Instant time) {
    public static final String ROUTE = "/api/v1/agent/bearings";
}
