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

    /** The addresses of the interfaces that are up, best first for other hosts to reach: IPv4 ahead, loopback last. */
    public static List<InetAddress> local() throws SocketException {
        var interfaces = new ArrayList<>(Collections.list(NetworkInterface.getNetworkInterfaces()));
        // Real cards are numbered before the bridges that container engines add.
        interfaces.sort(Comparator.comparingInt(NetworkInterface::getIndex));
        var addresses = new ArrayList<InetAddress>();
        for (NetworkInterface each : interfaces) {
            if (each.isUp()) {
                each.inetAddresses().filter(it -> !it.isLinkLocalAddress()).forEach(addresses::add);
            }
        }
        addresses.sort(Comparator.comparing(InetAddress::isLoopbackAddress)
                .thenComparing(it -> !(it instanceof Inet4Address)));
        return addresses;
    }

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
