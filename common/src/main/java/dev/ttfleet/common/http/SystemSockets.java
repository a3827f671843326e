package dev.ttfleet.common.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/**
 * The JDK's default TLS sockets, set up when the first is asked for. Every HTTPS connection otherwise reads all of the
 * system's CAs as it is made, even one that will trust only its pin, and that is a quarter of a client command's time.
 */
final class SystemSockets extends SSLSocketFactory {
    static void install() {
        HttpsURLConnection.setDefaultSSLSocketFactory(new SystemSockets());
    }

    private static SSLSocketFactory real() {
        return (SSLSocketFactory) SSLSocketFactory.getDefault();
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return real().getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return real().getSupportedCipherSuites();
    }

    @Override
    public Socket createSocket() throws IOException {
        return real().createSocket();
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        return real().createSocket(plain, host, port, autoClose);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return real().createSocket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return real().createSocket(host, port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return real().createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return real().createSocket(host, port, local, localPort);
    }
}
