package dev.ttfleet.common.http;

import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;

/** Where a token may be sent: over HTTPS to any host, and in plain HTTP to loopback alone. */
public final class ServerUrl {
    private ServerUrl() {}

    /** A coordinator's URL without a closing slash. Throws {@link IllegalArgumentException} if no token may go to it. */
    public static URI checked(String text) {
        URI url;
        try {
            url = new URI(text.strip().replaceAll("/+$", ""));
        } catch (URISyntaxException e) {
            throw notAUrl(text);
        }
        boolean plain = "http".equals(url.getScheme());
        if ((!plain && !"https".equals(url.getScheme()))
                || url.getHost() == null
                || url.getPort() > 65535
                || url.getRawQuery() != null
                || url.getRawFragment() != null) {
            throw notAUrl(text);
        }
        if (plain && !isLoopback(url.getHost())) {
            throw new IllegalArgumentException("a token is never sent to another host in plain HTTP; use https"
                    + url.toString().substring("http".length()));
        }
        return url;
    }

    private static IllegalArgumentException notAUrl(String text) {
        return new IllegalArgumentException(
                "'" + text + "' is not a coordinator's URL; write it as https://HOST:PORT or http://127.0.0.1:PORT");
    }

    /** Whether every address of a host is on this machine's loopback. */
    public static boolean isLoopback(String host) {
        try {
            for (InetAddress address : InetAddress.getAllByName(host)) {
                if (!address.isLoopbackAddress()) {
                    return false;
                }
            }
            return true;
        } catch (UnknownHostException e) {
            return false;
        }
    }
}
