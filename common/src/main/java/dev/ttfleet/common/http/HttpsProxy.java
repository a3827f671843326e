package dev.ttfleet.common.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The proxy that {@code HTTPS_PROXY} names. It only passes on an encrypted connection, and never sees a token. */
public record HttpsProxy(String host, int port, @Nullable String user, String password) {
    /** The one for a server, as curl would choose it. Throws {@link IllegalArgumentException} for one that cannot be used. */
    public static Optional<HttpsProxy> of(Map<String, String> environment, URI server) {
        String host = server.getHost().toLowerCase(Locale.ROOT);
        boolean exempt = Stream.of(variable(environment, "NO_PROXY")
                        .toLowerCase(Locale.ROOT)
                        .split("[,\\s]+"))
                .anyMatch(it -> it.equals("*") || ("." + host).endsWith("." + it.replaceFirst("^\\*?\\.", "")));
        String text = variable(environment, "HTTPS_PROXY");
        if (text.isEmpty() || exempt || !server.getScheme().equals("https")) {
            return Optional.empty();
        }
        var unusable =
                new IllegalArgumentException("HTTPS_PROXY must be http://HOST:PORT or http://USER:PASSWORD@HOST:PORT");
        try {
            var url = new URI(text.contains("://") ? text : "http://" + text);
            if (url.getHost() == null || !url.getScheme().equalsIgnoreCase("http")) {
                throw unusable;
            }
            List<String> login = url.getUserInfo() == null
                    ? List.of()
                    : List.of(url.getUserInfo().split(":", 2));
            return Optional.of(new HttpsProxy(
                    url.getHost(),
                    url.getPort() < 0 ? 80 : url.getPort(),
                    login.isEmpty() ? null : login.get(0),
                    login.size() < 2 ? "" : login.get(1)));
        } catch (URISyntaxException e) {
            throw unusable;
        }
    }

    private static String variable(Map<String, String> environment, String name) {
        return Stream.of(name.toLowerCase(Locale.ROOT), name)
                .map(it -> environment.getOrDefault(it, "").strip())
                .filter(it -> !it.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** With its login, for git. */
    public String url() {
        return "http://" + (user == null ? "" : Server.encode(user) + ":" + Server.encode(password) + "@") + this;
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
