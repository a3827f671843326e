package dev.ttfleet.coordinator.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.http.Token;
import dev.ttfleet.common.http.UnreachableException;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.coordinator.access.Authority;
import dev.ttfleet.coordinator.access.Caller;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.Connections;
import dev.ttfleet.coordinator.api.http.Listener;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.job.NotFoundException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListenerTest {
    private final Listener listener = new Listener(token -> Optional.of(new Caller("ada", Role.USER, token)));

    @AfterEach
    void stop() {
        listener.close();
    }

    private void serve(Reply.Body body) {
        listener.routes()
                .get("/stream", Role.VIEWER, BlockingRoutes.ownThread(request -> Reply.stream(Reply.TEXT, body)));
    }

    private Server client() throws IOException {
        return new Server("http://127.0.0.1:" + listener.listen("127.0.0.1", 0, null), "token");
    }

    @Test
    void streamWaitsForItsReaderAndEndsWithIt() throws IOException {
        var written = new AtomicLong();
        var ended = new CompletableFuture<Long>();
        serve(out -> {
            try {
                while (written.addAndGet(1 << 16) < 256 << 20) {
                    out.write(new byte[1 << 16]);
                }
            } finally {
                ended.complete(written.get());
            }
        });
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), listener.listen("127.0.0.1", 0, null))) {
            socket.getOutputStream()
                    .write("GET /api/v1/stream HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer t\r\n\r\n"
                            .getBytes(StandardCharsets.US_ASCII));
            var seen = new AtomicLong(-1);
            await().until(() -> written.get() > 0 && seen.getAndSet(written.get()) == written.get());
        }
        await().until(ended::isDone);
        assertThat(ended.join()).isLessThan(64 << 20);
    }

    @Test
    void streamThatFailsEarlyIsAnError() {
        serve(out -> {
            throw new NotFoundException("gone");
        });
        assertThatThrownBy(() -> client().bytes("/api/v1/stream"))
                .isInstanceOf(RefusedException.class)
                .hasMessage("gone");
    }

    @Test
    void streamThatFailsLateNeverLooksWhole() {
        serve(out -> {
            out.write(new byte[1 << 18]);
            throw new NotFoundException("gone");
        });
        assertThatThrownBy(() -> client().bytes("/api/v1/stream")).isInstanceOf(UnreachableException.class);
    }

    @Test
    void httpsServesAClientThatPinsItsAuthority() throws IOException {
        Authority authority = Authority.create("test");
        int port = listener.listen(
                "127.0.0.1",
                0,
                authority.identity("coordinator", List.of("127.0.0.1")).options());
        String token = Token.random(Keys.fingerprint(authority.certificate())).text();
        assertThat(new Server("https://127.0.0.1:" + port, token).healthy()).isTrue();
        assertThat(new Server("http://127.0.0.1:" + port, token).healthy()).isFalse();
    }

    @Test
    void damagedCertificateNamesItsFlags() {
        var damaged = new PemKeyCertOptions().setCertValue(Buffer.buffer("x")).setKeyValue(Buffer.buffer("y"));
        assertThatThrownBy(() -> listener.listen("127.0.0.1", 0, damaged))
                .isInstanceOf(IOException.class)
                .hasMessageEndingWith("check --tls-cert and --tls-key");
    }

    @Test
    void connectionIsClosedUnlessItShowsAToken() throws IOException {
        byte[] request = "GET /api/v1/x HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer t\r\n\r\n"
                .getBytes(StandardCharsets.US_ASCII);
        try (var strict = new Listener(
                token -> Optional.of(new Caller("ada", Role.USER, token)),
                new Connections.Limits(Duration.ofSeconds(2), Duration.ofMillis(100), Duration.ofHours(1), 10))) {
            var release = new CompletableFuture<Reply>();
            strict.routes().get("/x", Role.VIEWER, asked -> asked.onLoop(release));
            int port = strict.listen("127.0.0.1", 0, null);
            try (var known = new Socket(InetAddress.getLoopbackAddress(), port)) {
                known.getOutputStream().write(request);
                try (var silent = new Socket(InetAddress.getLoopbackAddress(), port);
                        var slow = new Socket(InetAddress.getLoopbackAddress(), port)) {
                    slow.getOutputStream().write(request, 0, 10);
                    silent.setSoTimeout(10_000);
                    slow.setSoTimeout(10_000);
                    assertThat(silent.getInputStream().readAllBytes()).isEmpty();
                    assertThat(slow.getInputStream().readAllBytes()).isEmpty();
                } finally {
                    release.complete(Reply.json(200, "late"));
                }
                known.setSoTimeout(10_000);
                assertThat(known.getInputStream().readAllBytes())
                        .as("all until it is closed as idle")
                        .asString(StandardCharsets.US_ASCII)
                        .startsWith("HTTP/1.1 200")
                        .endsWith("\"late\"");
            }
        }
    }

    @Test
    void oneConnectionTooManyClosesTheLongestIdleAndNeverOneAtWork() throws IOException {
        var limits = new Connections.Limits(Duration.ofHours(1), Duration.ofHours(1), Duration.ofHours(1), 2);
        try (var small = new Listener(token -> Optional.of(new Caller("ada", Role.USER, token)), limits)) {
            var begun = new CompletableFuture<Boolean>();
            var release = new CompletableFuture<Reply>();
            small.routes().get("/x", Role.VIEWER, asked -> {
                begun.complete(true);
                return asked.onLoop(release);
            });
            int port = small.listen("127.0.0.1", 0, null);
            try (var working = new Socket(InetAddress.getLoopbackAddress(), port)) {
                working.getOutputStream()
                        .write("GET /api/v1/x HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer t\r\n\r\n"
                                .getBytes(StandardCharsets.US_ASCII));
                await().until(begun::isDone);
                try (var silent = new Socket(InetAddress.getLoopbackAddress(), port)) {
                    silent.setSoTimeout(10_000);
                    assertThat(new Server("http://127.0.0.1:" + port, "t").healthy())
                            .isTrue();
                    assertThat(silent.getInputStream().readAllBytes()).isEmpty();
                } finally {
                    release.complete(Reply.json(200, "late"));
                }
                assertThat(working.getInputStream().readNBytes(12))
                        .asString(StandardCharsets.US_ASCII)
                        .isEqualTo("HTTP/1.1 200");
            }
        }
    }

    @Test
    void keyOfAnotherCertificateIsRefusedAtOnce() {
        var mixed = new Identity(
                Keys.generate().getPrivate(),
                Authority.create("test").identity("coordinator", List.of()).chain());
        assertThatThrownBy(() -> listener.listen("127.0.0.1", 0, mixed.options()))
                .hasMessageStartingWith("--tls-key is not the key");
    }

    @Test
    void aBodyThatStallsIsRefusedAndItsFileGoes(@TempDir Path folder) throws IOException {
        var limits = new Connections.Limits(Duration.ofHours(1), Duration.ofHours(1), Duration.ofMillis(100), 10);
        try (var strict = new Listener(token -> Optional.of(new Caller("ada", Role.USER, token)), limits)) {
            strict.routes().post("/small", Role.USER, asked -> asked.json(CompletableFuture.completedFuture("whole")));
            strict.routes()
                    .upload(
                            "/large",
                            Role.USER,
                            asked -> BlockingRoutes.withFile(
                                    asked, () -> folder.resolve("body"), 1000, file -> Reply.json(200, "whole")));
            int port = strict.listen("127.0.0.1", 0, null);
            for (String path : List.of("small", "large")) {
                try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                    socket.getOutputStream()
                            .write(("POST /api/v1/" + path
                                            + " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer t\r\nContent-Length: 9\r\n\r\nab")
                                    .getBytes(StandardCharsets.US_ASCII));
                    assertThat(socket.getInputStream().readAllBytes())
                            .asString(StandardCharsets.US_ASCII)
                            .startsWith("HTTP/1.1 408");
                }
            }
            await().until(() -> Folders.children(folder).isEmpty());
        }
    }
}
