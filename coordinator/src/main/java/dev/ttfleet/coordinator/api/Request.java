package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.text.Nearest;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** A request as a worker thread sees it. Its body stays unread until the caller is known and a route asks for it. */
final class Request {
    private static final Duration BODY_PATIENCE = Duration.ofMinutes(2);

    /** Most clients read no reply before they have sent all, so a refused body is read and dropped, up to this. */
    private static final long MAX_DROPPED = 64L << 20;

    private static final int CHUNKS_AHEAD = 64;

    private final HttpServerRequest http;
    private final Context loop;
    private final Map<String, String> path;
    private final Map<String, String> query = new TreeMap<>();

    /** Must be made on the event loop. */
    Request(RoutingContext routed) {
        this.http = routed.request();
        this.loop = routed.vertx().getOrCreateContext();
        this.path = Map.copyOf(routed.pathParams());
        routed.queryParams().forEach(parameter -> query.put(parameter.getKey(), parameter.getValue()));
        http.pause();
    }

    String path(String name) {
        return Objects.requireNonNull(path.get(name), name);
    }

    /** The other end of the connection, whatever any header says. */
    InetAddress peer() throws UnknownHostException {
        return InetAddress.getByName(http.connection().remoteAddress().hostAddress());
    }

    /** Empty text if it is absent. */
    String header(String name) {
        return Objects.requireNonNullElse(http.getHeader(name), "");
    }

    /** An empty parameter counts as absent. */
    Optional<String> query(String name) {
        return Optional.ofNullable(query.get(name)).filter(it -> !it.isEmpty());
    }

    String required(String name) {
        return query(name).orElseThrow(() -> new HttpError(400, "the parameter " + name + " is missing"));
    }

    /** For a route where a misspelt parameter would do harm by being ignored. */
    void onlyQueries(String... names) {
        for (String name : query.keySet()) {
            if (!List.of(names).contains(name)) {
                throw new HttpError(400, name + " is not a parameter; " + Nearest.hint(name, List.of(names)));
            }
        }
    }

    Optional<Long> number(String name, long least, long most) {
        return query(name).map(text -> {
            if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
                throw new HttpError(
                        400, name + " must be a whole number from " + least + " to " + most + ", not " + text);
            }
            return Long.parseLong(text);
        });
    }

    /** A parameter with no value is true. */
    boolean flag(String name) {
        return switch (query.getOrDefault(name, "false").toLowerCase(Locale.ROOT)) {
            case "", "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new HttpError(400, name + " must be true or false, not " + query.get(name));
        };
    }

    /** The body's bytes, whatever its content type says. The limit is a whole number of MiB. */
    byte[] body(int limit) {
        var body = new CompletableFuture<byte[]>();
        loop.runOnContext(unused -> {
            Buffer received = Buffer.buffer();
            http.handler(chunk -> {
                if (received.length() + chunk.length() > limit) {
                    body.completeExceptionally(tooLarge(limit));
                } else {
                    received.appendBuffer(chunk);
                }
            });
            http.exceptionHandler(e -> body.completeExceptionally(new HttpError(400, "the body was cut short")));
            http.endHandler(end -> body.complete(received.getBytes()));
            http.resume();
        });
        try {
            return body.orTimeout(BODY_PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof TimeoutException
                    ? new HttpError(408, "the body did not arrive within two minutes")
                    : e;
        }
    }

    /** Writes the body to a new file, and takes it no faster than the disk does. */
    void saveTo(Path file, long limit) throws IOException {
        var chunks = new LinkedBlockingQueue<Optional<Buffer>>();
        var broken = new AtomicBoolean();
        loop.runOnContext(unused -> {
            http.handler(chunk -> chunks.add(Optional.of(chunk)));
            http.endHandler(end -> chunks.add(Optional.empty()));
            http.exceptionHandler(e -> {
                broken.set(true);
                chunks.add(Optional.empty());
            });
            http.fetch(CHUNKS_AHEAD);
        });
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            for (long size = 0; size <= limit; ) {
                Optional<Buffer> chunk = chunks.poll(BODY_PATIENCE.toSeconds(), TimeUnit.SECONDS);
                if (chunk == null || broken.get()) {
                    throw new HttpError(chunk == null ? 408 : 400, "the body was cut short");
                }
                if (chunk.isEmpty()) {
                    return;
                }
                size += chunk.get().length();
                out.write(chunk.get().getBytes());
                loop.runOnContext(unused -> {
                    if (!http.isEnded()) {
                        http.fetch(1);
                    }
                });
            }
            throw tooLarge(limit);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HttpError(503, "the coordinator is stopping; try again");
        }
    }

    static HttpError tooLarge(long limit) {
        return new HttpError(413, "the body is larger than the limit of " + (limit >> 20) + " MiB");
    }

    /** Frees the connection for its next request. */
    void dropRest() {
        try {
            loop.runOnContext(unused -> {
                if (!http.isEnded()) {
                    http.handler(chunk -> {
                        if (http.bytesRead() > MAX_DROPPED) {
                            http.connection().close();
                        }
                    });
                    http.resume();
                }
            });
        } catch (RejectedExecutionException expected) {
            // The port has closed, and the connection with it.
        }
    }

    @Override
    public String toString() {
        return http.method() + " " + http.path();
    }
}
