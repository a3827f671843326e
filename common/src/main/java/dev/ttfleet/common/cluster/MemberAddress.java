package dev.ttfleet.common.cluster;

import java.net.InetAddress;

/**
 * Where a member listens.
 *
 * @param bound the one local address that it listens on
 * @param advertised the address that its peers connect to
 * @param clusterPort 0 for a free one
 * @param busPort 0 for a free one
 */
public record MemberAddress(InetAddress bound, String advertised, int clusterPort, int busPort) {}
