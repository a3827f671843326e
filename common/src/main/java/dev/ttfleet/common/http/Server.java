package dev.ttfleet.common.http;

import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * A coordinator's HTTP routes, called with a token. Paths are whole, as in {@code /api/v1/jobs?limit=5}. Any thread may
 * call. A call throws {@link RefusedException} for an error reply and {@link UnreachableException} for none.
 */
public final class Server {
    private static final Duration CONNECT = Duration.ofSeconds(3);
    private static final Duration USUAL_PATIENCE = Duration.ofMinutes(2);
    private static final int MAX_ERROR_BYTES = 1 << 16;

    static {
        // By default the JDK repeats a POST that got no answer, which would submit a job twice.
        System.setProperty("sun.net.http.retryPost", "false");
        // By default it gives no password to a proxy.
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    private final URI url;
    private final Token token;
    private final boolean loopback;
    private final @Nullable SSLSocketFactory pinned;
    private final Duration timeouts;
    private final @Nullable HttpsProxy proxy;

    /** Throws {@link IllegalArgumentException}, with a message for the user, if the two cannot be used safely. */
    public Server(String url, String token) {
        this.url = ServerUrl.checked(url);
        this.token = Token.parse(token);
        if (!this.token.text().chars().allMatch(c -> c > ' ' && c < 127)) {
            throw new IllegalArgumentException("the token has a space, a line break or a character that no token has");
        }
        this.loopback = ServerUrl.isLoopback(this.url.getHost());
        String pin = this.token.pin();
        this.pinned = pin != null && this.url.getScheme().equals("https") ? PinnedTrust.sockets(pin) : null;
        this.timeouts = USUAL_PATIENCE;
        this.proxy = null;
    }

    private Server(Server other, Duration timeouts, @Nullable HttpsProxy proxy) {
        this.proxy = proxy;
        this.url = other.url;
        this.token = other.token;
        this.loopback = other.loopback;
        this.pinned = other.pinned;
        this.timeouts = timeouts;
    }

    /** Makes text safe as one segment of a path or one value of a query. */
    public static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    public String url() {
        return url.toString();
    }

    public Token token() {
        return token;
    }

    /** The same server, with another limit than two minutes on the wait for a reply's next bytes. Zero is no limit. */
    public Server withPatience(Duration limit) {
        return new Server(this, limit, proxy);
    }

    /** The same server, reached through a proxy, or else directly. */
    public Server through(@Nullable HttpsProxy other) {
        return new Server(this, timeouts, other);
    }

    @Nullable
    HttpsProxy proxy() {
        return proxy;
    }

    public <T> T get(String path, Class<T> reply) throws IOException {
        return parse(bytes(path), reply);
    }

    /** Gets a JSON array; name its type as in {@code BoardView[].class}. */
    public <T> List<T> list(String path, Class<T[]> reply) throws IOException {
        return List.of(get(path, reply));
    }

    public byte[] bytes(String path) throws IOException {
        return whole(open("GET", path, null, null));
    }

    /** A reply's body as it arrives. The caller closes it. */
    public InputStream stream(String path) throws IOException {
        return open("GET", path, null, null);
    }

    public <T> T post(String path, Class<T> reply) throws IOException {
        return post(path, new byte[0], "application/json", reply);
    }

    /** Posts a record as JSON. */
    public <T> T post(String path, Object body, Class<T> reply) throws IOException {
        return post(path, Json.bytes(body), "application/json", reply);
    }

    public <T> T post(String path, byte[] body, String contentType, Class<T> reply) throws IOException {
        return parse(whole(open("POST", path, body, contentType)), reply);
    }

    /** Posts a file of any size, as it is read. */
    public <T> T upload(String path, Path file, Class<T> reply) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            return parse(
                    whole(send("POST", path, call -> {
                        call.setRequestProperty("Content-Type", "application/octet-stream");
                        call.setFixedLengthStreamingMode(Files.size(file));
                        call.setDoOutput(true);
                        try (OutputStream out = call.getOutputStream()) {
                            content.transferTo(out);
                        }
                    })),
                    reply);
        }
    }

    public void delete(String path) throws IOException {
        whole(open("DELETE", path, null, null));
    }

    /** Whether the coordinator says, within a few seconds, that it is ready. */
    public boolean healthy() {
        try {
            withPatience(CONNECT).bytes("/healthz");
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private InputStream open(String method, String path, byte @Nullable [] body, @Nullable String contentType)
            throws IOException {
        return send(method, path, call -> {
            if (body != null) {
                call.setRequestProperty("Content-Type", contentType);
                call.setDoOutput(true);
                try (OutputStream out = call.getOutputStream()) {
                    out.write(body);
                }
            }
        });
    }

    private interface Body {
        void writeTo(HttpURLConnection call) throws IOException;
    }

    private InputStream send(String method, String path, Body body) throws IOException {
        URL target = URI.create(url + path).toURL();
        HttpURLConnection call = connect(target);
        if (pinned != null) {
            ((HttpsURLConnection) call).setSSLSocketFactory(pinned);
        }
        call.setRequestMethod(method);
        call.setInstanceFollowRedirects(false);
        call.setConnectTimeout((int) CONNECT.toMillis());
        call.setReadTimeout((int) Math.min(timeouts.toMillis(), Integer.MAX_VALUE));
        call.setRequestProperty("Accept", "*/*");
        if (!token.secret().isEmpty()) {
            call.setRequestProperty("Authorization", "Bearer " + token.text());
        }
        int status;
        try {
            body.writeTo(call);
            status = call.getResponseCode();
            if (status / 100 == 2) {
                return call.getInputStream();
            }
        } catch (IOException e) {
            throw unreachable(e);
        }
        throw new RefusedException(status, errorOf(call, status));
    }

    /** The key that the coordinator shows on a connection that the token's pin has checked. */
    public PublicKey pinnedKey() throws IOException {
        var call = (HttpsURLConnection) connect(URI.create(url + "/healthz").toURL());
        call.setSSLSocketFactory(Objects.requireNonNull(pinned));
        call.setConnectTimeout((int) CONNECT.toMillis());
        call.setReadTimeout((int) CONNECT.toMillis());
        try {
            call.connect();
            return call.getServerCertificates()[0].getPublicKey();
        } finally {
            call.disconnect();
        }
    }

    private HttpURLConnection connect(URL target) throws IOException {
        if (proxy == null) {
            return (HttpURLConnection) (loopback ? target.openConnection(Proxy.NO_PROXY) : target.openConnection());
        }
        var call = (HttpURLConnection) target.openConnection(
                new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
        if (proxy.user() != null) {
            var login =
                    new PasswordAuthentication(proxy.user(), proxy.password().toCharArray());
            call.setAuthenticator(new Authenticator() {
                @Override
                protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                    return getRequestorType() == RequestorType.PROXY ? login : null;
                }
            });
        }
        return call;
    }

    private byte[] whole(InputStream body) throws IOException {
        try (body) {
            return body.readAllBytes();
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private <T> T parse(byte[] body, Class<T> type) throws IOException {
        try {
            return Json.read(body, type);
        } catch (UncheckedIOException e) {
            throw new IOException(
                    "the reply of " + url + " is not that of a ttfleet coordinator: " + e.getMessage(), e);
        }
    }

    private String errorOf(HttpURLConnection call, int status) {
        String unexplained = url + " answered with HTTP status " + status;
        try (InputStream body = call.getErrorStream()) {
            return body == null
                    ? unexplained
                    : Json.mapper()
                            .readTree(body.readNBytes(MAX_ERROR_BYTES))
                            .path("error")
                            .asText(unexplained);
        } catch (IOException e) {
            return unexplained;
        }
    }

    private UnreachableException unreachable(IOException e) {
        String cause = e instanceof UnknownHostException ? "no host has that name" : String.valueOf(e.getMessage());
        if (cause.contains("unrecognized SSL message")) {
            cause = "it speaks plain HTTP; use http://";
        } else if (cause.contains("PKIX")) {
            cause = cause.contains("validity check failed")
                    ? "its certificate has expired, or this host's clock is wrong"
                    : "this host does not trust its certificate, and the token pins no CA. Was the token cut short? If the coordinator has --tls-cert, add its CA to Java's trust store";
        }
        return new UnreachableException(
                "cannot reach the coordinator at " + url + (proxy == null ? "" : " through the proxy " + proxy) + ": "
                        + cause,
                e);
    }
}
