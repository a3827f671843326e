package dev.ttfleet.common.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerTest {
    private final List<String> seen = new CopyOnWriteArrayList<>();
    private HttpServer http;
    private Server server;

    record Word(String text) {}

    @BeforeEach
    void start() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        answer("/word", 200, "{\"text\": \"hello\"}");
        answer("/denied", 401, "{\"error\": \"that token is revoked\"}");
        answer("/gateway", 502, "<html>Bad gateway</html>");
        answer("/moved", 302, "");
        http.createContext("/dropped", exchange -> {
            seen.add("dropped");
            exchange.getRequestBody().readAllBytes();
            throw new IOException("hang up");
        });
        http.start();
        server = new Server("http://127.0.0.1:" + http.getAddress().getPort() + "/", " secret\n");
    }

    @AfterEach
    void stop() {
        http.stop(0);
    }

    private void answer(String path, int status, String body) {
        http.createContext(path, exchange -> {
            seen.add(exchange.getRequestHeaders().getFirst("Authorization")
                    + new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.getResponseHeaders().add("Location", "/word");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
    }

    @Test
    void sendsTheTokenAndJson() throws IOException {
        assertThat(server.post("/word", new Word("hi"), Word.class)).isEqualTo(new Word("hello"));
        assertThat(seen).containsExactly("Bearer secret{\"text\":\"hi\"}");
    }

    @Test
    void anErrorHasItsStatusAndTheCoordinatorsWords() {
        assertThatThrownBy(() -> server.post("/denied", Word.class))
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.status()).isEqualTo(401))
                .hasMessage("that token is revoked");
        assertThatThrownBy(() -> server.bytes("/gateway")).hasMessageEndingWith("answered with HTTP status 502");
    }

    @Test
    void followsNoRedirect() {
        assertThatThrownBy(() -> server.bytes("/moved")).isInstanceOf(RefusedException.class);
        assertThat(seen).hasSize(1);
    }

    @Test
    void neverRepeatsAPostThatGotNoAnswer() {
        assertThatThrownBy(() -> server.post("/dropped", new Word("job"), Word.class))
                .isInstanceOf(UnreachableException.class);
        assertThat(seen).containsExactly("dropped");
    }

    @Test
    void refusesPlainHttpOffLoopbackBeforeAnyCall() {
        assertThatThrownBy(() -> ServerUrl.checked("http://192.0.2.1:7000"))
                .hasMessageEndingWith("use https://192.0.2.1:7000");
    }

    @Test
    void namesABadUrlOrToken() {
        for (String url :
                List.of("", "lab:7000", "ftp://127.0.0.1", "http://", "http://127.0.0.1:99999", "http://a b")) {
            assertThatThrownBy(() -> new Server(url, "secret")).hasMessageContaining("is not a coordinator's URL");
        }
        assertThatThrownBy(() -> new Server(server.url(), "two\nlines"))
                .hasMessageContaining("line break")
                .hasMessageNotContaining("two");
    }

    @Test
    void aTokenKeepsItsPinAndPrintsNoSecret() {
        Token token = Token.random("ab".repeat(32));
        assertThat(Token.parse(token.text() + "\n")).isEqualTo(token);
        assertThat(Token.parse(token.secret()).pin()).isNull();
        assertThat(token.toString()).doesNotContain(token.secret());
    }
}
