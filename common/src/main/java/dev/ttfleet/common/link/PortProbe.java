package dev.ttfleet.common.link;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;

/** What came of one try to connect to a port. */
public enum PortProbe {
    OPEN,
    /** Nothing listens there, or a firewall rejects the try. */
    REFUSED,
    /** No answer came, as when a firewall drops the try. */
    SILENT,
    UNREACHABLE;

    public static final Duration PATIENCE = Duration.ofSeconds(3);

    /** Connects and hangs up. No byte is sent or read. */
    public static PortProbe at(InetAddress address, int port) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address, port), (int) PATIENCE.toMillis());
            return OPEN;
        } catch (SocketTimeoutException e) {
            return SILENT;
        } catch (ConnectException e) {
            return REFUSED;
        } catch (IOException e) {
            return UNREACHABLE;
        }
    }
}
