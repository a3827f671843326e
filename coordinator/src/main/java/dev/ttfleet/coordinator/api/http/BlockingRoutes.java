package dev.ttfleet.coordinator.api.http;

import dev.ttfleet.coordinator.api.http.Routes.Route;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Makes routes of code that blocks, by running it on Vert.x's workers. */
public final class BlockingRoutes {
    private static final AtomicLong OWN_THREADS = new AtomicLong();

    /** Vert.x logs a worker that runs for longer, and a first fetch may take hours. */
    private static final int LONGEST_HOURS = 24;

    private BlockingRoutes() {}

    public interface BlockingRoute {
        Reply answer(Request request) throws IOException;
    }

    /** For short work on this machine, such as a write to the database. */
    public static Route brief(BlockingRoute route) {
        return request -> request.vertx().executeBlocking(answering(route, request), false);
    }

    /** For work of which only so much may run at once. Routes that give one name share the threads. */
    public static Route pooled(String name, int threads, BlockingRoute route) {
        var pools = new HashMap<Vertx, WorkerExecutor>();
        return request -> pools.computeIfAbsent(request.vertx(), it -> executor(it, name, threads))
                .executeBlocking(answering(route, request), false);
    }

    /** For work that waits on a git remote or on its client, and so must hold up no other. It is interrupted if the client leaves. */
    public static Route ownThread(BlockingRoute route) {
        return request -> {
            WorkerExecutor thread = executor(request.vertx(), "http-" + OWN_THREADS.incrementAndGet(), 1);
            Promise<Reply> answered = Promise.promise();
            thread.executeBlocking(answering(route, request), false)
                    .onComplete(answered::tryComplete, answered::tryFail);
            // Work that has not begun by then never ends by itself.
            request.whenOver().eventually(thread::close).onComplete(closed -> answered.tryComplete(Reply.SENT));
            return answered.future();
        };
    }

    public interface FileRoute {
        Reply answer(Path body) throws IOException;
    }

    /** Saves an upload's body where {@code place} says, and only then takes a thread. The file goes unless the route moves it. */
    public static Future<Reply> withFile(Request request, Callable<Path> place, long limit, FileRoute route) {
        return request.vertx().executeBlocking(place, false).compose(file -> {
            return request.saveTo(file, limit)
                    .compose(saved -> ownThread(it -> route.answer(file)).answer(request))
                    .eventually(() -> request.vertx().executeBlocking(() -> Files.deleteIfExists(file), false));
        });
    }

    private static WorkerExecutor executor(Vertx vertx, String name, int threads) {
        return vertx.createSharedWorkerExecutor(name, threads, LONGEST_HOURS, TimeUnit.HOURS);
    }

    /** The worker sends the reply too, since a stream blocks. */
    private static Callable<Reply> answering(BlockingRoute route, Request request) {
        return () -> {
            request.requireClient();
            route.answer(request).sendTo(request.response());
            return Reply.SENT;
        };
    }
}
