package dev.ttfleet.agent.link;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.workspace.Origin;
import dev.ttfleet.common.api.Release;
import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.http.HttpsProxy;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.http.ServerUrl;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The coordinator's HTTP routes as an agent uses them: to enrol, and as the origin of its sources. */
final class CoordinatorClient implements Origin {
    private static final Duration ENROL_PATIENCE = Duration.ofSeconds(5);
    /** The coordinator may have to fetch every submodule or Git LFS file first. */
    private static final Duration FETCH_PATIENCE = Duration.ofHours(1);

    private static final int MAX_TOKEN_BYTES = 4096;
    private static final List<String> BY_NAME = List.of("sslVerify=true");

    private final AgentOptions options;
    private final URI url;
    private final Consumer<String> onSecret;
    private final Path trustFolder;

    private volatile @Nullable Server server;
    private volatile String gitUrl;
    private volatile List<String> verification = BY_NAME;

    CoordinatorClient(AgentOptions options, Consumer<String> onSecret) {
        this.options = options;
        this.url = ServerUrl.checked(options.server());
        this.onSecret = onSecret;
        Optional.ofNullable(options.allocation().proxy())
                .map(HttpsProxy::password)
                .filter(it -> !it.isEmpty())
                .ifPresent(onSecret);
        this.trustFolder = options.data().toAbsolutePath().resolve("trust");
        this.gitUrl = url + "/api/v1/agent/git/";
    }

    Admission enrol(PublicKey key) throws IOException {
        Server current = readToken();
        return current.withPatience(ENROL_PATIENCE)
                .post(
                        Protocol.ENROL,
                        new Enrolment(Protocol.VERSION, options.name(), Keys.pem(key), Release.version()),
                        Admission.class);
    }

    @Override
    public String url(String mirror) {
        return gitUrl + mirror;
    }

    /** The settings hold for the coordinator's URL only, so that git shows the token to no other server. */
    @Override
    public Map<String, String> gitEnvironment() {
        Server current = server;
        if (current == null) {
            return Map.of();
        }
        String settings = Stream.concat(
                        Stream.of(
                                "extraHeader=Authorization: Bearer "
                                        + current.token().text(),
                                "proxy="
                                        + Optional.ofNullable(
                                                        options.allocation().proxy())
                                                .map(HttpsProxy::url)
                                                .orElse(""),
                                "followRedirects=false"),
                        verification.stream())
                .map(setting -> ShellWord.quoted("http." + gitUrl + "." + setting))
                .collect(Collectors.joining(" "));
        // Git before 2.31 knows no GIT_CONFIG_COUNT, and builds use that for their own redirects.
        var environment = new TreeMap<>(Map.of("GIT_CONFIG_PARAMETERS", settings));
        if (pinned(current)) {
            environment.put("GIT_SSL_CAINFO", trustFolder.resolve("ca.pem").toString());
            environment.put("GIT_SSL_CAPATH", trustFolder.toString());
        }
        return environment;
    }

    @Override
    public List<Submodule> submodules(Checkout checkout) throws IOException {
        Server current = server;
        return (current == null ? readToken() : current)
                .withPatience(FETCH_PATIENCE)
                .list(
                        "/api/v1/agent/submodules/" + Server.encode(checkout.mirror()) + "/"
                                + Server.encode(checkout.commit()),
                        Submodule[].class);
    }

    @Override
    public InputStream lfsObject(Checkout checkout, String oid) throws IOException {
        Server current = server;
        return (current == null ? readToken() : current)
                .withPatience(FETCH_PATIENCE).stream("/api/v1/agent/lfs/" + Server.encode(checkout.mirror()) + "/"
                        + Server.encode(checkout.commit()) + "/" + oid);
    }

    @Override
    public boolean reachable() {
        Server current = server;
        return current != null && current.healthy();
    }

    @Override
    public void sendArtefact(String attempt, String path, Path file) throws IOException {
        Server current = server;
        (current == null ? readToken() : current)
                .upload(
                        "/api/v1/agent/artefacts/" + attempt.replace('.', '/') + "?path=" + Server.encode(path),
                        file,
                        JsonNode.class);
    }

    /** A file is read at each enrolment, so that a new token takes effect without a restart. */
    Server readToken() throws IOException {
        Server known = server;
        if (known != null && options.tokenIsOnInput()) {
            return known;
        }
        String source =
                options.tokenIsOnInput() ? "the token on standard input" : "the token file " + options.tokenFile();
        String text;
        try (InputStream in = options.tokenIsOnInput() ? System.in : Files.newInputStream(options.tokenFile())) {
            text = new String(in.readNBytes(MAX_TOKEN_BYTES), StandardCharsets.UTF_8)
                    .replace("\uFEFF", "")
                    .strip();
        } catch (NoSuchFileException e) {
            throw new IOException(source + " is not there yet", e);
        } catch (IOException e) {
            throw new IOException("cannot read " + source + " (" + e.getClass().getSimpleName() + ")", e);
        }
        if (text.isEmpty()) {
            throw new IOException(source + " is empty");
        }
        Server current = server;
        if (current == null || !current.token().text().equals(text)) {
            try {
                current = new Server(options.server(), text)
                        .through(options.allocation().proxy());
            } catch (IllegalArgumentException e) {
                throw new IOException(source + ": " + e.getMessage(), e);
            }
            onSecret.accept(current.token().secret());
            server = current;
        }
        return current;
    }

    private boolean pinned(Server current) {
        return url.getScheme().equals("https") && current.token().pin() != null;
    }

    /**
     * Git checks the name in its URL against the certificate. For an alias, a cluster member gives it the coordinator's own
     * address. A guest may not reach that, so its git checks the coordinator's key instead.
     */
    void trust(Admission admission, boolean bridged) throws IOException {
        Server current = readToken();
        if (!pinned(current)) {
            return;
        }
        Path file = trustFolder.resolve("ca.pem");
        byte[] authority = admission.authority().getBytes(StandardCharsets.US_ASCII);
        if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), authority)) {
            AtomicFile.write(file, authority);
        }
        boolean alias = !admission.names().contains(url.getHost().toLowerCase(Locale.ROOT));
        verification = alias && bridged
                ? List.of(
                        "sslVerify=false",
                        "pinnedPubkey=sha256//"
                                + Base64.getEncoder()
                                        .encodeToString(DigestUtils.sha256(
                                                current.pinnedKey().getEncoded())))
                : BY_NAME;
        String host = alias && !bridged ? Addresses.bracketed(admission.clusterHost()) : url.getHost();
        gitUrl = "https://" + host + (url.getPort() < 0 ? "" : ":" + url.getPort()) + url.getRawPath()
                + "/api/v1/agent/git/";
    }
}
