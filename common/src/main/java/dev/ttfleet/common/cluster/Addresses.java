package dev.ttfleet.common.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** This machine's network addresses. Nothing here sends a packet. */
public final class Addresses {
    private Addresses() {}

    /**
     * The addresses of all interfaces, best first for other hosts to reach. One whose link is down still comes before
     * loopback, since a process may start during an outage.
     */
    public static List<InetAddress> local() throws SocketException {
        var candidates = new ArrayList<Candidate>();
        for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            for (InetAddress address : Collections.list(each.getInetAddresses())) {
                candidates.add(new Candidate(address, each.isUp(), each.getIndex()));
            }
        }
        return ranked(candidates);
    }

    static List<InetAddress> ranked(List<Candidate> candidates) {
        return candidates.stream()
                .filter(it -> !it.address().isLinkLocalAddress())
                .sorted(Comparator.comparing((Candidate it) -> it.address().isLoopbackAddress())
                        .thenComparing(it -> !it.up())
                        .thenComparing(it -> !(it.address() instanceof Inet4Address))
                        // Real cards are numbered before the bridges that container engines add.
                        .thenComparingInt(Candidate::index))
                .map(Candidate::address)
                .toList();
    }

    record Candidate(InetAddress address, boolean up, int index) {}

    public static boolean isLocal(InetAddress address) throws SocketException {
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    }

    /** The local address that the routing table picks to reach a peer. */
    public static InetAddress toward(InetAddress peer, int port) throws IOException {
        try (var socket = new DatagramSocket()) {
            socket.connect(peer, port);
            return socket.getLocalAddress();
        } catch (UncheckedIOException e) {
            throw new IOException("this host has no route to " + text(peer), e);
        }
    }

    /** An address without its IPv6 scope, which means nothing to another host. */
    public static String text(InetAddress address) {
        return address.getHostAddress().replaceFirst("%.*", "");
    }

    /** A host as it stands before a port. */
    public static String bracketed(String host) {
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }
}
