package dev.ttfleet.coordinator.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A remote behind a password, served on loopback. */
class PrivateRemoteTest {
    @TempDir
    Path root;

    private HttpServer server;
    private String address;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve).setAuthenticator(new BasicAuthenticator("git") {
            @Override
            public boolean checkCredentials(String user, String password) {
                return password.equals("secret");
            }
        });
        server.start();
        address = "127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        var repository = new UploadPack(
                Git.in(root.resolve(exchange.getRequestURI().getPath().split("/", -1)[1])));
        byte[] request = exchange.getRequestBody().readAllBytes();
        boolean first = exchange.getRequestMethod().equals("GET");
        exchange.getResponseHeaders()
                .add("Content-Type", "application/x-git-upload-pack-" + (first ? "advertisement" : "result"));
        exchange.sendResponseHeaders(200, 0);
        try (OutputStream out = exchange.getResponseBody()) {
            if (first) {
                repository.advertise("version=2", out);
            } else {
                repository.serve("version=2", request, out);
            }
        }
    }

    private GitSources open() {
        return GitSources.open(root.resolve("mirrors"), HostFiles.NONE);
    }

    @Test
    void passwordServesSubmodulesAndLaterFetchesButIsNeverShown() throws IOException {
        Repository outer = Repository.create(root.resolve("outer"));
        outer.pin("lib", "../inner", Repository.create(root.resolve("inner")).commit("a", "a"));
        Checkout checkout;
        try (GitSources sources = open()) {
            assertThatThrownBy(() -> sources.freeze("http://ada:wrong-secret@" + address + "/outer", "main"))
                    .hasMessageContaining("Authentication failed")
                    .hasMessageNotContaining("secret");
            checkout = sources.freeze("http://ada:secret@" + address + "/outer", "main");
            assertThat(checkout.repo()).isEqualTo("http://" + address + "/outer");
            assertThat(sources.submodules(checkout.mirror(), checkout.commit())
                            .get(0)
                            .checkout()
                            .repo())
                    .isEqualTo("http://" + address + "/inner");
        }
        String later = outer.commit("b", "b");
        try (GitSources restarted = open()) {
            assertThat(restarted.freeze(checkout, later).commit()).isEqualTo(later);
        }
    }

    @Test
    void remoteMayNotPullInTheCoordinatorsOwnFolders() throws IOException {
        Repository local = Repository.create(root.resolve("local"));
        Repository.create(root.resolve("outer")).pin("lib", local.url(), local.commit("a", "a"));
        try (GitSources sources = open()) {
            assertThatThrownBy(() -> sources.freeze("http://ada:secret@" + address + "/outer", "main"))
                    .hasMessageContaining("coordinator's own folder");
        }
    }
}
