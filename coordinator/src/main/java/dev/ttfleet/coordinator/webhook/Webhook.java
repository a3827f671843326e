package dev.ttfleet.coordinator.webhook;

import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's URL. Its path is often a secret, so no message shows more than its host. */
public final class Webhook {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** These refuse one body, which would be refused for ever and hold up the rest. */
    private static final Set<Integer> BAD_BODY = Set.of(400, 413, 422);

    private final URI url;

    private Webhook(URI url) {
        this.url = url;
    }

    /** Throws {@link BadInputException} for a URL that cannot be posted to. */
    public static Webhook at(String text) {
        URI url;
        try {
            url = new URI(text.strip());
        } catch (URISyntaxException e) {
            throw new BadInputException("the webhook is not a URL: " + e.getReason());
        }
        if (!("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                || url.getHost() == null
                || url.getPort() > 65_535) {
            throw new BadInputException("the webhook must be a URL such as https://HOST/PATH");
        }
        if (url.getRawUserInfo() != null) {
            throw new BadInputException(
                    "the webhook's URL cannot hold a user or password; put a secret into its path or query");
        }
        return new Webhook(url);
    }

    /** Throws if another try may help. */
    public void post(String json) throws IOException {
        int status;
        try {
            status = send(json.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new IOException(
                    "Cannot reach " + this + ": " + e.toString().replace(url.toString(), url.getHost()), e);
        }
        if (BAD_BODY.contains(status)) {
            LOG.warn("A notice is dropped, as {} refused it with status {}", this, status);
        } else if (status / 100 != 2) {
            throw new IOException("Got status " + status + " from " + this);
        }
    }

    private int send(byte[] body) throws IOException {
        var call = (HttpURLConnection) url.toURL().openConnection();
        try {
            call.setRequestMethod("POST");
            call.setInstanceFollowRedirects(false);
            call.setConnectTimeout((int) PATIENCE.toMillis());
            call.setReadTimeout((int) PATIENCE.toMillis());
            call.setRequestProperty("Content-Type", "application/json");
            call.setRequestProperty("User-Agent", "ttfleet");
            call.setDoOutput(true);
            try (OutputStream out = call.getOutputStream()) {
                out.write(body);
            }
            return call.getResponseCode();
        } finally {
            call.disconnect();
        }
    }

    @Override
    public String toString() {
        return "the webhook at " + url.getHost();
    }
}
