package dev.ttfleet.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.ttfleet.cli.command.Ttfleet;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.Shell;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.terminal.Terminal;
import dev.ttfleet.common.http.Token;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.access.Authority;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Runs the everyday commands against a stand-in on loopback, so that the JVM loads their classes. The launcher has it
 * archive them, once for each release, since loading classes is most of what a client command costs.
 */
public final class Rehearsal {
    private static final String JOB = """
            {"id": "1", "state": "running", "submitted": "2026-01-01T00:00:00Z", "seconds_left": 1,
             "progress": {"done": 1, "total": 2, "findings": ["one"]}}""";

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException, GeneralSecurityException {
        run(System.out);
    }

    static void run(OutputStream output) throws IOException, GeneralSecurityException {
        Yaml.readOrEmpty("server: a".getBytes(StandardCharsets.UTF_8), "client.yaml")
                .only("server");
        Authority authority = Authority.create("rehearsal");
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls(authority.identity("rehearsal", List.of("localhost")))));
        server.createContext("/", Rehearsal::answer);
        server.start();
        try {
            var printed = new PrintStream(output, true, StandardCharsets.UTF_8);
            var variables = Map.of(
                    "TTFLEET_SERVER",
                    "https://localhost:" + server.getAddress().getPort(),
                    "TTFLEET_TOKEN",
                    Token.random(Keys.fingerprint(authority.certificate())).text());
            var shell =
                    new Shell(new Terminal(printed, printed, false), new Environment(variables), StopSignal::listen);
            for (String line : List.of("jobs", "jobs --json", "status last", "boards", "--help")) {
                Ttfleet.run(shell, line.split(" ", -1));
            }
        } finally {
            server.stop(0);
        }
    }

    private static void answer(HttpExchange call) throws IOException {
        String path = call.getRequestURI().getPath();
        String body = path.endsWith("/jobs")
                ? "[" + JOB + "]"
                : path.endsWith("/boards") ? "[{\"id\": \"0a\", \"state\": \"idle\"}]" : JOB;
        try (call) {
            call.sendResponseHeaders(200, body.length());
            call.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }

    private static SSLContext tls(Identity identity) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry(
                "server", identity.key(), new char[0], identity.chain().toArray(Certificate[]::new));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
