package dev.ttfleet.coordinator.api.http;

import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.coordinator.access.Caller;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** A request whose token has been checked. Workers may read it. */
public final class Request {
    /** Most clients read no reply before they have sent all, so a refused body is read and dropped, up to this. */
    private static final long MAX_DROPPED = 64L << 20;

    private final RoutingContext routed;
    private final HttpServerRequest http;
    private final Caller caller;
    private final Context loop;
    private final Map<String, String> path;
    private final Map<String, String> query = new TreeMap<>();
    private final Future<Void> over;

    /** Must be made on the event loop. */
    Request(RoutingContext routed, Caller caller) {
        this.routed = routed;
        this.http = routed.request();
        this.caller = caller;
        this.loop = routed.vertx().getOrCreateContext();
        this.path = Map.copyOf(routed.pathParams());
        routed.queryParams().forEach(parameter -> query.put(parameter.getKey(), parameter.getValue()));
        Promise<Void> ended = Promise.promise();
        routed.addEndHandler(how -> loop.runOnContext(unused -> ended.tryComplete()));
        this.over = ended.future();
    }

    public Caller caller() {
        return caller;
    }

    Vertx vertx() {
        return routed.vertx();
    }

    HttpServerResponse response() {
        return routed.response();
    }

    /** Completes once the reply has ended, or the client has left. */
    Future<Void> whenOver() {
        return over;
    }

    /** Throws if nobody waits for the reply any more. */
    public void requireClient() {
        if (over.isComplete()) {
            throw new HttpError(408, "the client has left");
        }
    }

    /** Brings the engine's answer to this request's event loop. */
    public <T> Future<T> onLoop(CompletionStage<T> answer) {
        return Future.fromCompletionStage(answer, loop);
    }

    /** Replies with the engine's answer as JSON. */
    public Future<Reply> json(CompletionStage<?> answer) {
        return onLoop(answer).map(it -> Reply.json(200, it));
    }

    public String path(String name) {
        return Objects.requireNonNull(path.get(name), name);
    }

    /** The other end of the connection, whatever any header says. */
    public InetAddress peer() throws UnknownHostException {
        return InetAddress.getByName(http.connection().remoteAddress().hostAddress());
    }

    /** Empty text if it is absent. */
    public String header(String name) {
        return Objects.requireNonNullElse(http.getHeader(name), "");
    }

    /** An empty parameter counts as absent. */
    public Optional<String> query(String name) {
        return Optional.ofNullable(query.get(name)).filter(it -> !it.isEmpty());
    }

    public String required(String name) {
        return query(name).orElseThrow(() -> new HttpError(400, "the parameter " + name + " is missing"));
    }

    /** For a route where a misspelt parameter would do harm by being ignored. */
    public void onlyQueries(String... names) {
        for (String name : query.keySet()) {
            if (!List.of(names).contains(name)) {
                throw new HttpError(400, name + " is not a parameter; " + Nearest.hint(name, List.of(names)));
            }
        }
    }

    public Optional<Long> number(String name, long least, long most) {
        return query(name).map(text -> {
            if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
                throw new HttpError(
                        400, name + " must be a whole number from " + least + " to " + most + ", not " + text);
            }
            return Long.parseLong(text);
        });
    }

    /** A parameter with no value is true. */
    public boolean flag(String name) {
        return switch (query.getOrDefault(name, "false").toLowerCase(Locale.ROOT)) {
            case "", "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new HttpError(400, name + " must be true or false, not " + query.get(name));
        };
    }

    /** The body's bytes, whatever its content type says. */
    public byte[] body() {
        Buffer body = routed.body().buffer();
        return body == null ? new byte[0] : body.getBytes();
    }

    /** The body's length, if the client has said it, or else 0. */
    public long declaredLength() {
        return header("Content-Length").isEmpty() ? 0 : Long.parseLong(header("Content-Length"));
    }

    /** Writes an upload's body to a new file, no faster than the disk takes it. The caller deletes the file, whatever happens. */
    Future<Void> saveTo(Path file, long limit) {
        if (declaredLength() > limit) {
            return Future.failedFuture(tooLarge(limit));
        }
        return vertx().fileSystem()
                .open(file.toString(), new OpenOptions().setCreateNew(true))
                .compose(out -> copyTo(out, limit).eventually(out::close));
    }

    private Future<Void> copyTo(AsyncFile out, long limit) {
        Promise<Void> copied = Promise.promise();
        over.onComplete(left -> copied.tryFail(new HttpError(400, "the body was cut short")));
        var written = new AtomicReference<Future<Void>>(Future.succeededFuture());
        http.handler(chunk -> {
            if (http.bytesRead() > limit) {
                copied.tryFail(tooLarge(limit));
            } else if (!copied.future().isComplete()) {
                written.set(out.write(chunk).onFailure(copied::tryFail).onSuccess(done -> fetchChunk()));
            }
        });
        http.endHandler(end -> Objects.requireNonNull(written.get()).onSuccess(done -> copied.tryComplete()));
        fetchChunk();
        return copied.future();
    }

    private void fetchChunk() {
        if (!http.isEnded()) {
            http.fetch(1);
        }
    }

    /** Ends the request if its body makes no progress for a time. */
    void refuseIfBodyStalls(Duration limit) {
        var seen = new AtomicLong();
        long timer = vertx().setPeriodic(limit.toMillis(), tick -> {
            if (http.isEnded()) {
                vertx().cancelTimer(tick);
            } else if (seen.getAndSet(http.bytesRead()) == http.bytesRead()
                    && !response().headWritten()) {
                Routes.fail(
                        response().putHeader("Connection", "close"), new HttpError(408, "the body stopped arriving"));
                http.connection().close();
            }
        });
        over.onComplete(ended -> vertx().cancelTimer(timer));
    }

    public static HttpError tooLarge(long limit) {
        return new HttpError(413, "the body is larger than the limit of " + (limit >> 20) + " MiB");
    }

    /** Frees the connection for its next request. Call it on the event loop. */
    static void dropBody(HttpServerRequest http) {
        if (!http.isEnded()) {
            long before = http.bytesRead();
            http.handler(chunk -> {
                if (http.bytesRead() - before > MAX_DROPPED) {
                    http.connection().close();
                }
            });
            http.resume();
        }
    }

    @Override
    public String toString() {
        return http.method() + " " + http.path();
    }
}
