package dev.ttfleet.coordinator.api.http;

import dev.ttfleet.common.json.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What a route answers. */
@FunctionalInterface
public interface Reply {
    String JSON = "application/json";
    String TEXT = "text/plain; charset=utf-8";

    /** Stands for a reply that a worker has sent. */
    Reply SENT = response -> {};

    void sendTo(HttpServerResponse response) throws IOException;

    static Reply json(int status, Object value) {
        return bytes(status, JSON, Json.bytes(value));
    }

    static Reply error(HttpError error) {
        return response -> {
            if (error.status() == 401) {
                response.putHeader("WWW-Authenticate", "Bearer");
            }
            bytes(error.status(), JSON, error.json()).sendTo(response);
        };
    }

    static Reply bytes(int status, String type, byte[] content) {
        return response -> begin(response, status, type).end(Buffer.buffer(content));
    }

    /** For a worker: sends what a body writes, no faster than the client reads. Until its first bytes are out it may still fail cleanly. */
    static Reply stream(String type, Body body) {
        return stream(type, Duration.ofMinutes(10), body);
    }

    /** The same, with a limit on the time for which the client may read nothing. */
    static Reply stream(String type, Duration limit, Body body) {
        return response -> {
            begin(response, 200, type).setChunked(true);
            var out = new BufferedOutputStream(new Paced(response, limit), 1 << 16);
            body.writeTo(out);
            out.flush();
            response.end();
        };
    }

    /** A file that nobody changes, which needs no thread while the client reads. */
    static Reply file(Path file) {
        return response -> begin(response, 200, "application/octet-stream")
                .sendFile(file.toString())
                .onFailure(gone -> response.reset());
    }

    private static HttpServerResponse begin(HttpServerResponse response, int status, String type) {
        return response.setStatusCode(status)
                .putHeader("Content-Type", type)
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Content-Type-Options", "nosniff");
    }

    /** Writes a reply's body. */
    interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    /** The client went away, or stopped reading. */
    final class ClientGoneException extends IOException {
        private static final long serialVersionUID = 1L;

        ClientGoneException(Exception cause) {
            super(cause);
        }
    }

    /** Each write waits until the one before it has reached the socket. */
    final class Paced extends OutputStream {
        private final Duration limit;

        private final HttpServerResponse response;
        private Future<Void> previous = Future.succeededFuture();

        Paced(HttpServerResponse response, Duration limit) {
            this.limit = limit;
            this.response = response;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                previous.toCompletionStage().toCompletableFuture().get(limit.toSeconds(), TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ClientGoneException(e);
            } catch (ExecutionException | TimeoutException e) {
                throw new ClientGoneException(e);
            }
            previous = response.write(Buffer.buffer(length).appendBytes(bytes, offset, length));
        }
    }
}
