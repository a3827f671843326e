package dev.ttfleet.common.link;

/** A request that the coordinator try two ports of the address that the request comes from. */
public record DialBack(int clusterPort, int busPort) {
    public static final String ROUTE = "/api/v1/agent/dial-back";

    /** What the coordinator found at {@code address}. */
    public record Answer(String address, PortProbe clusterPort, PortProbe busPort) {}
}
